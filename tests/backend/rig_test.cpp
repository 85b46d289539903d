// The rig's workers and tasks, on the first OpenCL device.
#include "backend/rig/rig.h"

#include <gtest/gtest.h>

#include <atomic>
#include <memory>
#include <thread>

#include "backend/rig.h"
#include "support/waiting.h"

namespace sluice {
namespace {

class Mining : public test::OnDevice {
 protected:
  JobPtr job_of(std::string_view name, double hashes_per_share = 0x1p60, unsigned grace = 0) {
    const Algorithm& algorithm = *find_algorithm(name);
    return issuer.issue({.algorithm = &algorithm,
                         .input = from_hex(algorithm.known_answer.input).value(),
                         .target = Target::one_in(hashes_per_share),
                         .height = algorithm.known_answer.height,
                         .nonce_space = {.free_bits = algorithm.nonce.bits()},
                         .grace = grace});
  }

  // Replaces a job whose every hash is a share after its first launch, and runs a batch of the next.
  unsigned shares_of_replaced_job(unsigned grace) {
    const Algorithm& algorithm = default_algorithm();
    const JobPtr replaced = job_of(algorithm.name, 1, grace), next = job_of(algorithm.name, 0x1p60, grace);
    std::atomic<unsigned> shares = 0;
    const auto counter = std::make_shared<JobSlot>(&algorithm, [&](const Share&) { ++shares; });
    {
      Verifier verifier(dags->light_caches());
      MiningTask task(gpu(), dags, {device, algorithm, {.intensity = 1}},
                      {verifier, std::make_shared<CheckTotals>(), Seconds{60}});
      const auto step = [&](const JobPtr& job) {
        task.update({.main = {counter, job}, .recheck_time = Seconds{3600}});
        return task.launch();
      };
      EXPECT_TRUE(test::comes_true([&] { return step(replaced); }));
      // The first batch to end brings a probe, which is checked too.
      EXPECT_TRUE(test::comes_true([&] {
        while (step(next)) continue;
        return task.status().useful_hashes > 0 && task.status().checked > grace;
      }));
    }
    return shares;
  }

  void start(const DeviceSettings& settings) {
    rig = std::make_unique<Rig>(settings, RigOptions{}, log.log());
    rig->assign({{device, slot}}, settings);
  }

  template <class Condition>
  bool polls_until(Condition is_met) {
    return test::comes_true([&] {
      for (const GpuEvent& event : rig->poll()) events.emplace_back(event.kind);
      return is_met(rig->status().front());
    });
  }

  bool mines(std::string_view name) {
    slot->post(job_of(name));
    return polls_until([&](const GpuStatus& it) {
      return it.algorithm == find_algorithm(name) && it.hashes > 0 && !it.tasks.empty() &&
             std::ranges::all_of(it.tasks, [](const TaskStatus& task) { return task.checked > 0; });
    });
  }

  JobIssuer issuer;
  std::shared_ptr<JobSlot> slot = std::make_shared<JobSlot>(nullptr);
  std::unique_ptr<Rig> rig;
  std::vector<std::string> events;
};

TEST_F(Mining, ABatchIsFinishedOnlyForAPoolThatPaysLate) {
  EXPECT_EQ(shares_of_replaced_job(1), 1U);
  EXPECT_EQ(shares_of_replaced_job(0), 0U);
}

TEST_F(Mining, ASwitchToAnotherCoinAndBackBuildsNoDagAgain) {
  start({.flags = {.threads = 2}});
  for (const char* name : {"etchash-mini", "fishhash-mini", "sha256d", "etchash-mini", "fishhash-mini"})
    ASSERT_TRUE(mines(name)) << log.text();
  EXPECT_EQ(rig->status().front().dag_builds, 2U);
  EXPECT_EQ(rig->status().front().wrong, 0U);
}

TEST_F(Mining, AnotherAlgorithmStartsTheHashrateAnew) {
  start({});
  ASSERT_TRUE(mines("sha256d"));
  ASSERT_TRUE(polls_until([](const GpuStatus& it) { return it.recent_rate.has_value(); }));
  rig->pause(0, PauseReason::request, "on request");
  slot->post(job_of("etchash-mini"));
  EXPECT_EQ(rig->status().front().recent_rate, std::nullopt);
  ASSERT_TRUE(
      polls_until([](const GpuStatus& it) { return it.algorithm == find_algorithm("etchash-mini"); }));
  EXPECT_EQ(rig->status().front().hashes, 0);
}

TEST_F(Mining, AGpuResumesOnlyWhenItsLastReasonToPauseHasEnded) {
  start({});
  ASSERT_TRUE(mines("sha256d"));
  const auto is_halted = [](const GpuStatus& it) { return !it.halt().empty(); };
  rig->pause(std::nullopt, PauseReason::hours, "outside the hours");
  rig->pause(0, PauseReason::request, "on request");
  ASSERT_TRUE(polls_until(is_halted));
  rig->pause(0, PauseReason::request, "");
  ASSERT_TRUE(polls_until(is_halted));
  EXPECT_EQ(events, (std::vector<std::string>{"card-paused", "card-paused"}));

  const double hashes = rig->status().front().hashes;
  rig->pause(std::nullopt, PauseReason::hours, "");
  EXPECT_TRUE(polls_until([&](const GpuStatus& it) { return it.hashes > hashes; }));
  EXPECT_EQ(events.back(), "card-resumed");
}

TEST_F(Mining, AGpuIdlesAtWorkThatDoesNotFitAndThenMinesOther) {
  device.memory = 1ULL << 30;
  start({.flags = {.threads = 2}});
  slot->post(job_of("etchash"));
  ASSERT_TRUE(polls_until([&](const GpuStatus&) { return !events.empty(); }));
  EXPECT_TRUE(rig->status().front().halt().starts_with("idle: etchash needs "));
  ASSERT_TRUE(mines("sha256d"));
  EXPECT_EQ(events, (std::vector<std::string>{"card-paused", "card-resumed"}));
}

TEST_F(Mining, APausedTaskBuildsNoDagForTheBlocksThatPass) {
  const Algorithm& algorithm = *find_algorithm("autolykos2-mini");
  Verifier verifier(dags->light_caches());
  MiningTask task(gpu(), dags, {device, algorithm, {}},
                  {verifier, std::make_shared<CheckTotals>(), Seconds{60}});
  Job work = *job_of(algorithm.name);
  JobPtr job = issuer.issue(work);
  const auto gets_ready = [&](bool is_paused) {
    task.update({.main = {slot, job}, .is_paused = is_paused, .recheck_time = Seconds{3600}});
    dags->advance(!is_paused);
    return task.is_ready();
  };
  ASSERT_TRUE(test::comes_true([&] { return gets_ready(false); }));

  work.height = work.height.value() + 1;
  job = issuer.issue(work);
  EXPECT_FALSE(gets_ready(true));
  EXPECT_EQ(dags->builds(), 1U);
  EXPECT_EQ(task.waiting_since(), std::nullopt);  // Or a long pause would look like a hang.
  EXPECT_TRUE(test::comes_true([&] { return gets_ready(false); }));
  EXPECT_EQ(dags->builds(), 2U);
}

TEST_F(Mining, WrongHashesOfTheSecondCoinRestartAGpuWhoseMainCoinHasNeverRun) {
  // The CPU never gets the input that the GPU got.
  Job work = *job_of("quantus", 20);
  work.nonce_space = {.free_bits = 8, .rolls = UINT64_MAX};
  work.rolled_input = [size = work.input.size()](std::uint64_t) { return random_bytes(size); };
  const auto dual = std::make_shared<JobSlot>(work.algorithm);
  dual->post(JobIssuer().issue(work));
  rig = std::make_unique<Rig>(DeviceSettings{}, RigOptions{}, log.log());
  rig->assign({{device, std::make_shared<JobSlot>(find_algorithm("etchash-mini")), dual}}, {});
  ASSERT_TRUE(polls_until([](const GpuStatus& it) { return it.errors > 0 || !it.halt().empty(); }));
  EXPECT_EQ(rig->status().front().halt(), "");

  dual->post(job_of("quantus", 200));
  EXPECT_TRUE(polls_until([](const GpuStatus& it) {
    return it.checked > it.wrong + 2 * HashChecks::remembered;
  })) << log.text();
}

TEST_F(Mining, EachCoinOfAPairGetsTheGpuWhileTheOtherHasNoWork) {
  std::atomic<unsigned> main_shares = 0, dual_shares = 0;
  const auto main =
      std::make_shared<JobSlot>(find_algorithm("etchash-mini"), [&](const Share&) { ++main_shares; });
  const auto dual =
      std::make_shared<JobSlot>(find_algorithm("quantus"), [&](const Share&) { ++dual_shares; });
  const DeviceSettings settings{.flags = {.worksize = 32, .kernel = "lanes", .dual_intensity = 8}};
  rig = std::make_unique<Rig>(settings, RigOptions{}, log.log());
  rig->assign({{device, main, dual}}, settings);
  const auto earns = [&](std::atomic<unsigned>& shares, bool is_paired) {
    EXPECT_TRUE(polls_until([&](const GpuStatus& it) { return it.is_paired == is_paired; })) << log.text();
    return polls_until([&, before = shares.load()](const GpuStatus&) { return shares > before + 2; });
  };

  dual->post(job_of("quantus", 2000));
  EXPECT_TRUE(earns(dual_shares, false)) << log.text();
  main->post(job_of("etchash-mini", 2000));
  EXPECT_TRUE(earns(main_shares, true) && earns(dual_shares, true)) << log.text();
  EXPECT_GT(rig->status().front().dual->tasks.at(0).useful_hashes, 0);
  dual->post(nullptr);
  EXPECT_TRUE(earns(main_shares, false)) << log.text();
  EXPECT_EQ(rig->status().front().wrong, 0U);
  rig.reset();
}

}  // namespace
}  // namespace sluice
