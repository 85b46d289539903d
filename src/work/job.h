// Jobs, their nonces, and the shares that are found for them.
#pragma once

#include <any>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "crypto/algorithm.h"
#include "work/target.h"

namespace sluice {

// The nonces that a job leaves to the miner.
struct NonceSpace {
  unsigned free_bits = 0;    // The low bits, which the miner may count in.
  std::uint64_t prefix = 0;  // The bits above them, in place, which the pool has fixed.
  std::uint64_t rolls = 1;   // How many inputs the job has, each with all these nonces.
};

struct NonceRange {
  std::uint64_t roll = 0;
  std::uint64_t first = 0;
  std::uint64_t count = 0;
};

// Hands out every nonce of a space once, to any thread.
class NonceAllocator {
 public:
  // Counting begins at the low bits of `start`, and goes round once for each roll.
  NonceAllocator(const NonceSpace& space, std::uint64_t start);

  // Between 1 and `wanted` nonces in a row, or nothing once all are used.
  std::optional<NonceRange> take(std::uint64_t wanted);

 private:
  std::mutex mutex_;
  NonceSpace space_;
  std::uint64_t mask_;
  std::uint64_t start_;
  std::uint64_t used_ = 0;  // Within this roll.
  std::uint64_t roll_ = 0;
};

// Work from a pool. A dialect fills it in, and a JobIssuer makes it an immutable snapshot.
struct Job {
  const Algorithm* algorithm = nullptr;
  std::string id;
  Bytes input;  // Of roll 0. What its nonce field holds does not matter.
  Target target;
  double hashes_per_difficulty = 1;  // The pool's unit of difficulty, for the log.
  std::optional<std::uint64_t> height;
  NonceSpace nonce_space;
  std::function<Bytes(std::uint64_t roll)> rolled_input;  // Needed if there are several rolls.
  std::any pool_data;                                     // What the dialect needs to submit a share.
  bool clean = true;                                      // Whether it replaces all earlier jobs.
  unsigned grace = 0;  // How many clean jobs may follow it while the pool still pays for its shares.

  // Set by the client. A job is worth hashing for as long as the newest job has its generation.
  std::string pool;  // "host:port"
  std::uint64_t generation = 0;
  std::shared_ptr<NonceAllocator> nonces;

  // Whether the pool will no longer pay for its shares, once the newest job has that generation.
  bool is_stale_at(std::uint64_t newest) const { return newest - generation > grace; }
  Bytes input_for(std::uint64_t roll, std::uint64_t nonce) const;
  double difficulty() const { return target.expected_hashes() / hashes_per_difficulty; }
  // For the log: the part of the id that tells it from the pool's other jobs.
  std::string short_id() const;
};

using JobPtr = std::shared_ptr<const Job>;

struct Share {
  JobPtr job;
  std::uint64_t roll = 0;
  std::uint64_t nonce = 0;
  Digest digest;
  std::size_t gpu = 0;

  Bytes input() const { return job->input_for(roll, nonce); }
  Bytes nonce_bytes() const;  // As they lie in the input.
  double difficulty() const;  // That its hash reaches, in the pool's unit.
};

// Numbers the generations of jobs, and gives each job its nonces: from a random start, or, if the same
// work was seen among the last `remembered` jobs, from where that left off.
class JobIssuer {
 public:
  static constexpr std::size_t remembered = 1024;

  JobPtr issue(Job job);

  // For a lost connection: no job issued so far is live any more.
  void void_all() { generation_ += std::uint64_t{1} << 32; }

  // Whether the pool may still pay for a share of it.
  bool is_live(const Job& job) const { return !job.is_stale_at(generation_); }

 private:
  std::uint64_t generation_ = random_integer();  // So that two issuers have none in common.
  std::deque<std::pair<Hash, std::shared_ptr<NonceAllocator>>> recent_;
};

}  // namespace sluice
