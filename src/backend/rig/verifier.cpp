#include "backend/rig/verifier.h"

#include <algorithm>
#include <bit>

namespace sluice {

Verifier::Verifier(const JobBoard& board, std::function<void(Share)> on_share,
                   std::shared_ptr<ethash::LightCaches> light_caches)
    : board_(board), on_share_(std::move(on_share)), light_caches_(std::move(light_caches)) {
  const unsigned count = std::clamp(std::thread::hardware_concurrency() / 2, 1U, 2U);
  for (unsigned i = 0; i < count; ++i) threads_.emplace_back([this] { run(); });
}

Verifier::~Verifier() {
  {
    const std::scoped_lock lock(mutex_);
    closing_ = true;
  }
  changed_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

bool Verifier::submit(Candidate candidate) {
  const std::scoped_lock lock(mutex_);
  if (waiting_.size() >= max_waiting) return false;
  waiting_.push_back(std::move(candidate));
  changed_.notify_one();
  return true;
}

std::optional<Candidate> Verifier::next() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return closing_ || !waiting_.empty(); });
  if (closing_) return std::nullopt;
  Candidate candidate = std::move(waiting_.front());
  waiting_.pop_front();
  return candidate;
}

void Verifier::run() {
  const Algorithm* algorithm = nullptr;
  std::unique_ptr<Hasher> hasher;
  while (const auto candidate = next()) {
    const Job& job = *candidate->share.job;
    if (!candidate->is_probe && !board_.is_live(job)) continue;
    try {
      if (algorithm != job.algorithm) hasher = job.algorithm->make_hasher(*job.algorithm);
      if (light_caches_) hasher->share_caches(light_caches_);
      algorithm = job.algorithm;
      check(*candidate, *hasher);
    } catch (const std::exception& error) {
      candidate->gpu->log().error("a result was dropped, as the CPU could not check it: {}", error.what());
    }
  }
}

void Verifier::check(const Candidate& candidate, Hasher& hasher) const {
  const Share& share = candidate.share;
  const Job& job = *share.job;
  const Clock::time_point start = Clock::now();
  const Digest digest = hasher.hash(share.input(), job.height.value_or(0));
  candidate.gpu->count_check(digest == share.digest, since(start));
  if (digest != share.digest) {
    const std::uint64_t wrong = candidate.gpu->status().wrong;
    // Only the 1st, 2nd, 4th and so on, or a broken card would flood the log.
    if (!std::has_single_bit(wrong)) return;
    candidate.gpu->log().error("wrong hash for nonce {}, not submitted ({} so far). Is the card overclocked?",
                               to_hex(share.nonce_bytes()), wrong);
  } else if (!candidate.is_probe && job.target.met_by(digest.hash, job.algorithm->hash_order)) {
    on_share_(share);
  }
}

}  // namespace sluice
