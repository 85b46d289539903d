#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "backend/rig/card.h"
#include "backend/rig/job_board.h"

namespace sluice {

struct Candidate {
  Card* gpu = nullptr;
  Share share;            // With the digest that the device gave.
  bool is_probe = false;  // A spot check of the device, and no find.
};

// Hashes each candidate again on the CPU, on threads of its own. Only a match that meets the whole target
// becomes a share.
class Verifier {
 public:
  static constexpr std::size_t max_waiting = 1024;

  Verifier(const JobBoard& board, std::function<void(Share)> on_share,
           std::shared_ptr<ethash::LightCaches> light_caches = nullptr);
  ~Verifier();
  Verifier(const Verifier&) = delete;
  Verifier& operator=(const Verifier&) = delete;

  // False if too many are waiting.
  bool submit(Candidate candidate);

 private:
  std::optional<Candidate> next();
  void run();
  void check(const Candidate& candidate, Hasher& hasher) const;

  const JobBoard& board_;
  std::function<void(Share)> on_share_;
  std::shared_ptr<ethash::LightCaches> light_caches_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Candidate> waiting_;
  bool closing_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace sluice
