#pragma once

#include <algorithm>
#include <atomic>
#include <bitset>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

#include "backend/rig/job_slot.h"
#include "base/log.h"
#include "crypto/dataset/light_cache.h"
#include "platform/condition.h"

namespace sluice {

// Of a GPU's hashes that the CPU has computed again, in the whole run.
struct CheckTotals {
  std::atomic<std::uint64_t> checked{0};
  std::atomic<std::uint64_t> wrong{0};
};

// What the CPU has made of one task's hashes. Any thread may use it.
class HashChecks {
 public:
  static constexpr std::size_t wrong_limit = 4;
  static constexpr std::size_t remembered = 32;

  struct State {
    std::uint64_t checked = 0;
    std::uint64_t wrong = 0;
    std::bitset<remembered> recent_wrong;
    bool has_reached_limit = false;
    Seconds cpu_time{};  // Of the last check.

    // The wanted interval, or a longer one if probes would take more than 4% of a core.
    Seconds probe_interval(Seconds wanted) const { return std::max(wanted, 25 * cpu_time); }
  };

  explicit HashChecks(std::shared_ptr<CheckTotals> totals = std::make_shared<CheckTotals>(), Log log = {})
      : totals_(std::move(totals)), log_(std::move(log)) {}

  const Log& log() const { return log_; }
  // Returns how many of the GPU's hashes have been wrong.
  std::uint64_t count(bool is_right, Seconds cpu_time = {});
  State state() const;

 private:
  const std::shared_ptr<CheckTotals> totals_;
  const Log log_;
  mutable std::mutex mutex_;
  State state_;
};

struct Candidate {
  std::shared_ptr<HashChecks> checks;
  std::shared_ptr<const JobSlot> slot;  // That gets the share.
  Share share;                          // With the digest that the GPU gave.
  bool is_probe = false;                // A spot check of the GPU, and no find.
};

// Hashes each candidate again on the CPU, on threads of its own. Only a match that meets the whole target
// becomes a share. The newest goes first, so that a backlog does not make every share late.
class Verifier {
 public:
  static constexpr std::size_t max_waiting = 1024;

  explicit Verifier(std::shared_ptr<ethash::LightCaches> light_caches);
  ~Verifier();
  Verifier(const Verifier&) = delete;
  Verifier& operator=(const Verifier&) = delete;

  // False if too many are waiting, and the oldest is dropped.
  bool submit(Candidate candidate);

 private:
  using Hashers = std::map<const Algorithm*, std::unique_ptr<Hasher>>;

  std::optional<Candidate> next(Hashers& hashers);
  void run();
  static void check(const Candidate& candidate, Hasher& hasher);

  const std::shared_ptr<ethash::LightCaches> light_caches_;
  std::mutex mutex_;
  Condition changed_;
  std::deque<Candidate> waiting_;
  bool closing_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace sluice
