#include "backend/rig/card.h"

#include <algorithm>
#include <utility>

namespace sluice {
namespace {

const Algorithm& algorithm_of(const Orders& orders) {
  const Algorithm* const algorithm = orders.board ? orders.board->algorithm() : nullptr;
  return algorithm ? *algorithm : default_algorithm();
}

GpuSettings care_for(const Orders& orders) {
  if (!orders.board) return {};
  return orders.settings.for_gpu(orders.device.identity, algorithm_of(orders));
}

}  // namespace

std::optional<KernelSettings> Orders::shape_for(const Algorithm& algorithm) const {
  if (!settings.is_enabled(device.identity, algorithm)) return std::nullopt;
  return device.with_tuning(settings.for_device(device.identity, algorithm), algorithm);
}

Card::Card(Host& host, Orders orders, const Log& log)
    : device_(std::make_shared<const opencl::Device>(orders.device)),
      log_(log.named(device_->label())),
      orders_(std::make_shared<const Orders>(std::move(orders))),
      status_{.index = index(), .device = device_},
      monitor_(host, device_->identity.pci_address, care_for(*orders_), log_) {}

void Card::give(Orders orders) {
  {
    const std::scoped_lock lock(mutex_);
    const Algorithm& algorithm = algorithm_of(orders);
    const bool differs = !orders_->board || orders.shape_for(algorithm) != orders_->shape_for(algorithm);
    if (differs && !status_.hung) status_.disabled = false;
    orders_ = std::make_shared<const Orders>(std::move(orders));
  }
  tend();
}

std::shared_ptr<const Orders> Card::orders() const {
  const std::scoped_lock lock(mutex_);
  return orders_;
}

void Card::tend() {
  const std::scoped_lock lock(tending_);
  monitor_.configure(care_for(*orders()));
}

void Card::pause(std::string reason) {
  const std::scoped_lock lock(mutex_);
  pause_reason_ = std::move(reason);
}

ThrottleState Card::rest() const {
  ThrottleState rest = monitor_.rest();
  const std::scoped_lock lock(mutex_);
  if (!pause_reason_.empty()) rest.pause_reason = pause_reason_;
  return rest;
}

void Card::restart() {
  const std::scoped_lock lock(mutex_);
  ++restarts_;
}

std::uint64_t Card::restarts() const {
  const std::scoped_lock lock(mutex_);
  return restarts_;
}

void Card::turn_to(const Algorithm& algorithm, std::uint32_t threads) {
  const std::scoped_lock lock(mutex_);
  obstacles_.resize(threads);
  if (std::exchange(status_.algorithm, &algorithm) != &algorithm) meter_ = {};
}

std::shared_ptr<void> Card::building() {
  auto hold = std::make_shared<GpuMonitor::Hold>(monitor_.hold_offsets());
  const std::scoped_lock lock(mutex_);
  if (std::shared_ptr<void> running = building_.lock()) return running;
  building_ = hold;
  return hold;
}

void Card::set_settings(KernelSettings settings) {
  const std::scoped_lock lock(mutex_);
  status_.settings = std::move(settings);
}

bool Card::set_obstacle(std::uint32_t thread, const std::string& obstacle) {
  const std::scoped_lock lock(mutex_);
  return thread < obstacles_.size() && std::exchange(obstacles_[thread], obstacle) != obstacle;
}

void Card::count_launch(const Algorithm& algorithm, Clock::time_point start, Clock::time_point end,
                        double hashes, std::uint32_t batch_size) {
  const std::scoped_lock lock(mutex_);
  if (&algorithm != status_.algorithm) return;  // Another thread has moved on.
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

bool Card::retire(GpuLoss loss, std::string reason) {
  const std::scoped_lock lock(mutex_);
  status_.hung |= loss == GpuLoss::hung;
  if (std::exchange(status_.disabled, true)) return false;
  status_.loss = std::move(reason);
  return true;
}

bool Card::is_disabled() const {
  const std::scoped_lock lock(mutex_);
  return status_.disabled;
}

GpuStatus Card::status() const {
  ThrottleState asked = rest();
  SensorReading reading = monitor_.reading();
  const std::scoped_lock lock(mutex_);
  GpuStatus status = status_;
  status.rest = std::move(asked);
  status.reading = std::move(reading);
  status.is_building = !building_.expired();
  if (std::ranges::count(obstacles_, "") == 0) status.obstacle = obstacles_.front();
  // Until a worker has turned to the new algorithm, the meter holds the old one's hashes.
  if (!orders_->board || orders_->board->algorithm() == status.algorithm) {
    std::ranges::transform(hashrate_windows, status.rates.begin(),
                           [&](Seconds window) { return meter_.rate(window); });
    status.recent_rate = meter_.rate(Seconds{1});
    status.hashes = meter_.total();
  }
  if (status.disabled) status.rates.fill(0.0);
  return status;
}

}  // namespace sluice
