#include "backend/rig/feeder.h"

#include <gtest/gtest.h>

#include <atomic>
#include <memory>
#include <thread>

#include "backend/rig.h"

namespace sluice {
namespace {

class Feeding : public test::OnDevice {
 protected:
  // Replaces a job whose every hash is a share after its first launch, and runs a batch of the next.
  unsigned shares_of_replaced_job(unsigned grace) {
    const Algorithm& algorithm = default_algorithm();
    JobIssuer issuer;
    const auto issue = [&](double hashes_per_share) {
      return issuer.issue({.algorithm = &algorithm,
                           .input = from_hex(algorithm.known_answer.input).value(),
                           .target = Target::one_in(hashes_per_share),
                           .nonce_space = {.free_bits = 64},
                           .grace = grace});
    };
    const JobPtr replaced = issue(1), next = issue(0x1p60);
    std::atomic<unsigned> shares = 0;
    const Orders orders{.board = std::make_shared<JobSlot>(&algorithm, [&](const Share&) { ++shares; })};
    Host host({}, Log());
    Card gpu(host, orders, Log());
    bool has_batch_ended = false;
    {
      Rig rig({.cache = false}, {.on_batch = [&](const BatchRecord&) { has_batch_ended = true; }}, Log());
      Heartbeat heartbeat(Seconds{30});
      Feeder feeder(rig, gpu, 0, heartbeat, Log(), open(algorithm, {.intensity = 1}));
      feeder.advance(orders, replaced);
      // The first batch to end brings a probe, which is checked too.
      const auto is_over = [&] { return has_batch_ended && gpu.status().checked > grace; };
      for (const auto deadline = after(Seconds{60}); !is_over() && Clock::now() < deadline;)
        std::this_thread::sleep_for(feeder.advance(orders, next));
    }
    EXPECT_TRUE(has_batch_ended);
    return shares;
  }
};

TEST_F(Feeding, ABatchIsFinishedOnlyForAPoolThatPaysLate) {
  EXPECT_EQ(shares_of_replaced_job(1), 1U);
  EXPECT_EQ(shares_of_replaced_job(0), 0U);
}

}  // namespace
}  // namespace sluice
