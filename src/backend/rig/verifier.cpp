#include "backend/rig/verifier.h"

#include <algorithm>
#include <bit>

namespace sluice {

std::uint64_t HashChecks::count(bool is_right, Seconds cpu_time) {
  const std::scoped_lock lock(mutex_);
  state_.cpu_time = cpu_time;
  state_.wrong += is_right ? 0 : 1;
  ++state_.checked;
  (state_.recent_wrong <<= 1)[0] = !is_right;
  state_.has_reached_limit |= state_.recent_wrong.count() >= wrong_limit;
  ++totals_->checked;
  return totals_->wrong += is_right ? 0 : 1;
}

HashChecks::State HashChecks::state() const {
  const std::scoped_lock lock(mutex_);
  return state_;
}

Verifier::Verifier(std::shared_ptr<ethash::LightCaches> light_caches)
    : light_caches_(std::move(light_caches)) {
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
  const bool has_room = waiting_.size() < max_waiting;
  if (!has_room) waiting_.pop_front();
  waiting_.push_back(std::move(candidate));
  changed_.notify_one();
  return has_room;
}

std::optional<Candidate> Verifier::next(Hashers& hashers) {
  const auto has_news = [this] { return closing_ || !waiting_.empty(); };
  std::unique_lock lock(mutex_);
  // An idle hasher would keep the light cache of an epoch or a coin that is long gone.
  if (!changed_.wait_until(lock, after(Seconds{1}), has_news)) hashers.clear();
  changed_.wait(lock, has_news);
  if (closing_) return std::nullopt;
  Candidate candidate = std::move(waiting_.back());
  waiting_.pop_back();
  return candidate;
}

void Verifier::run() {
  Hashers hashers;
  while (const auto candidate = next(hashers)) {
    const Algorithm& algorithm = *candidate->share.job->algorithm;
    try {
      std::unique_ptr<Hasher>& hasher = hashers[&algorithm];
      if (!hasher) {
        hasher = algorithm.make_hasher(algorithm);
        hasher->share_caches(light_caches_);
      }
      check(*candidate, *hasher);
    } catch (const std::exception& error) {
      candidate->checks->log().error("a result was dropped, as the CPU could not check it: {}", error.what());
    }
  }
}

void Verifier::check(const Candidate& candidate, Hasher& hasher) {
  const Share& share = candidate.share;
  const Job& job = *share.job;
  const Clock::time_point start = Clock::now();
  const Digest digest = hasher.hash(share.input(), job.height.value_or(0));
  const std::uint64_t wrong = candidate.checks->count(digest == share.digest, since(start));
  if (digest != share.digest) {
    // Only the 1st, 2nd, 4th and so on, or a broken GPU would flood the log.
    if (!std::has_single_bit(wrong)) return;
    candidate.checks->log().error(
        "wrong hash for nonce {}, not submitted ({} so far). Is the GPU overclocked?",
        to_hex(share.nonce_bytes()), wrong);
  } else if (!candidate.is_probe && candidate.slot &&
             job.target.met_by(digest.hash, job.algorithm->hash_order)) {
    candidate.slot->hand_in(share);
  }
}

}  // namespace sluice
