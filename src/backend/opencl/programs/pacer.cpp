#include "backend/opencl/programs/pacer.h"

#include <algorithm>
#include <cmath>

namespace sluice::opencl {
namespace {

// A device may be a thousand times slower than the next, so launches start tiny and grow by steps.
constexpr std::uint32_t first_launch_divisor = 2048;
constexpr double max_growth = 8;

}  // namespace

double Pacer::growth() const {
  return last_->time * max_growth <= launch_time_ ? max_growth : launch_time_ / last_->time;
}

std::uint32_t Pacer::steps_for(std::uint32_t hashes, std::uint32_t remaining) const {
  if (!last_) return std::max(remaining / first_launch_divisor, 1U);
  // More hashes may take longer in proportion. Fewer need not be quicker: they wait for memory as long.
  const double most = std::max(last_->steps * growth() * std::min(last_->hashes / hashes, 1.0), 1.0);
  const double launches = std::ceil(remaining / std::floor(most));
  return static_cast<std::uint32_t>(std::ceil(remaining / launches));
}

std::uint64_t Pacer::hashes_for(std::uint32_t fewest) const {
  return std::max<std::uint64_t>(fewest, last_ ? static_cast<std::uint64_t>(last_->hashes * growth()) : 0);
}

Seconds Pacer::predict(std::uint32_t hashes, std::uint32_t steps) const {
  return last_ ? last_->time * (steps / last_->steps) * (hashes / last_->hashes) : launch_time_;
}

void Pacer::record(std::uint32_t hashes, std::uint32_t steps, Seconds time) {
  const Sample sample{
      .hashes = static_cast<double>(hashes), .steps = static_cast<double>(steps), .time = time};
  // A short remainder says little about a full launch. One that was cut for the last one's slowness is full.
  const bool remainder =
      last_ && sample.hashes * sample.steps * 2 < last_->hashes * last_->steps * std::min(growth(), 1.0);
  // Remainders come singly, so a second short launch means that the work has changed.
  has_skipped_ = !has_skipped_ && remainder && time * 2 <= launch_time_ && last_->time <= launch_time_ * 2;
  if (!has_skipped_) last_ = sample;
}

}  // namespace sluice::opencl
