#pragma once

#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "backend/rig/card.h"
#include "backend/rig/job_slot.h"
#include "crypto/dataset/light_cache.h"
#include "platform/condition.h"

namespace sluice {

struct Candidate {
  Card* gpu = nullptr;
  std::shared_ptr<const JobSlot> board;  // That gets the share.
  Share share;                           // With the digest that the device gave.
  bool is_probe = false;                 // A spot check of the device, and no find.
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
