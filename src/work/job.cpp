#include "work/job.h"

#include <algorithm>

namespace sluice {

NonceAllocator::NonceAllocator(const NonceSpace& space, std::uint64_t start)
    : space_(space),
      mask_(space.free_bits >= 64 ? UINT64_MAX : (std::uint64_t{1} << space.free_bits) - 1),
      start_(start) {}

std::optional<NonceRange> NonceAllocator::take(std::uint64_t wanted) {
  const std::scoped_lock lock(mutex_);
  if (roll_ == space_.rolls || wanted == 0) return std::nullopt;
  const std::uint64_t first = (start_ + used_) & mask_;
  // Counted less one, since a space of 2^64 does not fit the type.
  const std::uint64_t extra = std::min({wanted - 1, mask_ - first, mask_ - used_});
  const NonceRange range{.roll = roll_, .first = (space_.prefix & ~mask_) | first, .count = extra + 1};
  used_ = (used_ + range.count) & mask_;
  if (used_ == 0) ++roll_;
  return range;
}

Bytes Job::input_for(std::uint64_t roll, std::uint64_t nonce) const {
  Bytes bytes = roll == 0 ? input : rolled_input(roll);
  algorithm->nonce.write(bytes, nonce);
  return bytes;
}

std::string Job::short_id() const {
  constexpr std::size_t half = 10;
  const std::string rest =
      id.size() > 2 * half ? id.substr(std::min(id.find_first_not_of('0'), id.size() - 1)) : id;
  return rest.size() <= 2 * half + 4 ? rest : rest.substr(0, half) + "..." + rest.substr(rest.size() - half);
}

Bytes Share::nonce_bytes() const {
  Bytes bytes(job->algorithm->nonce.size);
  store_integer(bytes, nonce, job->algorithm->nonce.order);
  return bytes;
}

double Share::difficulty() const {
  const Target reached = Target::from_number(digest.hash, job->algorithm->hash_order);
  return reached.expected_hashes() / job->hashes_per_difficulty;
}

JobPtr JobIssuer::issue(Job job) {
  Bytes work = job.input_for(0, job.nonce_space.prefix);
  work.push_back(static_cast<std::uint8_t>(job.nonce_space.free_bits));
  const Hash key = sha256(work);

  const auto seen = std::ranges::find(recent_, key, &decltype(recent_)::value_type::first);
  if (seen == recent_.end()) {
    job.nonces = std::make_shared<NonceAllocator>(job.nonce_space, random_integer());
  } else {
    job.nonces = seen->second;
    recent_.erase(seen);
  }
  recent_.emplace_front(key, job.nonces);
  if (recent_.size() > remembered) recent_.pop_back();

  if (job.clean) ++generation_;
  job.generation = generation_;
  return std::make_shared<const Job>(std::move(job));
}

}  // namespace sluice
