#include "backend/opencl/search/batch_sizer.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace sluice {
namespace {

constexpr Seconds trial_time{1.5};
constexpr Seconds longest_first_batch{8};
constexpr double tolerable_loss = 0.3;
constexpr double batches_in_a_job = 3;

}  // namespace

bool BatchSizer::count_launch(double hashes, Seconds time) {
  worked_ += hashes;
  // The first launches are too short to tell, and may include a driver's compiler.
  if (!trial_ || (worked_ - hashes) * 1000 < size_) return false;
  *trial_ += time;
  if (*trial_ < trial_time) return false;
  const double rate = worked_ / std::exchange(trial_, std::nullopt)->count();
  const std::uint32_t before = size_;
  if (size_ > rate * longest_first_batch.count()) resize(rate * longest_first_batch.count() / 2);
  return size_ < before;
}

void BatchSizer::count_finished_batch(std::uint32_t hashes) {
  trial_.reset();
  kept_ += hashes;
  kept_in_job_ += hashes;
  // A job that lasts shows that there is time for more.
  resize(std::max<double>(size_, kept_in_job_ / (1.5 * batches_in_a_job)));
}

std::optional<double> BatchSizer::count_new_job() {
  kept_in_job_ = 0;
  // Jobs come at random, so a few say little, unless no batch ended at all.
  const unsigned enough_jobs = kept_ == 0 ? 2 : 8;
  if (worked_ == 0 || ++jobs_ < enough_jobs) return std::nullopt;
  const double lost = 1 - kept_ / worked_;
  if (lost > tolerable_loss) resize(std::min(size_ / 2.0, worked_ / jobs_ / batches_in_a_job));
  trial_.reset();
  worked_ = kept_ = jobs_ = 0;
  return lost > tolerable_loss ? std::optional(lost) : std::nullopt;
}

void BatchSizer::resize(double hashes) {
  size_ = static_cast<std::uint32_t>(
      std::min<double>(std::max(std::floor(hashes / group_), 1.0) * group_, most_));
}

}  // namespace sluice
