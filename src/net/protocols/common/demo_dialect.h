// The pool's side of a dialect, as far as the demo pool needs it. It has no socket and no clock.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "work/job.h"

namespace sluice {

// A share as the miner states it.
struct Claim {
  Json request_id;
  std::string job_id;
  std::uint64_t roll = 0;
  std::uint64_t nonce = 0;
  Bytes input_end;  // Where the miner chooses more than a roll and a nonce: the last bytes of the input.
  std::optional<Hash> hash;  // These two, if the dialect sends them.
  std::optional<Hash> mix;
};

struct DemoReaction {
  std::vector<Json> to_send;
  bool logged_in = false;  // By this very request.
  std::optional<Claim> claim;
};

class DemoDialect {
 public:
  explicit DemoDialect(const Algorithm& algorithm) : algorithm_(algorithm) {}
  virtual ~DemoDialect() = default;

  virtual std::string wallet() const = 0;

  // Random work. `number` counts the jobs, and gives the id, and the height if there is one.
  virtual Job make_job(std::uint64_t number, double hashes_per_share) const = 0;
  virtual std::vector<Json> announce(const Job& job) const = 0;

  // Throws ProtocolError.
  virtual DemoReaction receive(const Json& request, const Job& current) const = 0;

  virtual Json acceptance(const Claim& claim) const = 0;
  virtual Json rejection(const Claim& claim, std::string_view reason) const = 0;

 protected:
  const Algorithm& algorithm() const { return algorithm_; }
  // For an algorithm that takes any bytes.
  Job random_job(std::uint64_t number, double hashes_per_share) const {
    return {.algorithm = &algorithm_,
            .id = std::to_string(number),
            .input = random_bytes(algorithm_.max_input),
            .target = Target::one_in(hashes_per_share),
            .height = algorithm_.needs_height ? std::optional(number) : std::nullopt};
  }

 private:
  const Algorithm& algorithm_;
};

}  // namespace sluice
