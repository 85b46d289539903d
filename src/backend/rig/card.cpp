#include "backend/rig/card.h"

#include <algorithm>
#include <utility>

namespace sluice {

Card::Card(opencl::Device device, const Log& log, unsigned rank)
    : device_(std::move(device)), log_(log.named(device_.label())), rank_(rank), status_{.index = index()} {}

void Card::count_launch(Clock::time_point start, Clock::time_point end, double hashes,
                        std::uint32_t batch_size) {
  const std::scoped_lock lock(mutex_);
  meter_.add(start, end, hashes);
  status_.batch_size = batch_size;
}

void Card::count_check(bool right, Seconds cpu_time) {
  const std::scoped_lock lock(mutex_);
  last_check_time_ = cpu_time;
  ++status_.checked;
  if (!right) ++status_.wrong;
  (recent_wrong_ <<= 1)[0] = !right;
  if (recent_wrong_.count() < wrong_limit) return;
  recent_wrong_.reset();
  ++alarms_;
}

Seconds Card::probe_interval(Seconds wanted) const {
  const std::scoped_lock lock(mutex_);
  return std::max(wanted, 25 * last_check_time_);
}

void Card::count_error() {
  const std::scoped_lock lock(mutex_);
  ++status_.errors;
}

std::uint64_t Card::alarms() const {
  const std::scoped_lock lock(mutex_);
  return alarms_;
}

bool Card::is_suspect() const {
  const std::scoped_lock lock(mutex_);
  return recent_wrong_.any();
}

void Card::set_settings(KernelSettings settings) {
  const std::scoped_lock lock(mutex_);
  status_.settings = std::move(settings);
}

void Card::set_care(const Reading& reading, Rest rest) {
  const std::scoped_lock lock(mutex_);
  status_.reading = reading;
  status_.rest = std::move(rest);
}

Rest Card::rest() const {
  const std::scoped_lock lock(mutex_);
  return status_.rest;
}

bool Card::retire(CardLoss loss) {
  const std::scoped_lock lock(mutex_);
  status_.hung |= loss == CardLoss::hung;
  return !std::exchange(status_.retired, true);
}

bool Card::is_retired() const {
  const std::scoped_lock lock(mutex_);
  return status_.retired;
}

CardStatus Card::status() const {
  const std::scoped_lock lock(mutex_);
  CardStatus status = status_;
  std::ranges::transform(rate_windows, status.rates.begin(),
                         [&](Seconds window) { return meter_.rate(window); });
  status.recent_rate = meter_.rate(Seconds{1});
  if (status.retired) status.rates.fill(0.0);
  return status;
}

}  // namespace sluice
