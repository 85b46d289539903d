#include "backend/hardware/gpu_monitor.h"

#include <utility>

#include "backend/hardware/sysfs.h"

namespace sluice {

GpuMonitor::GpuMonitor(Host& host, std::optional<std::string> pci_address, GpuSettings settings, Log log)
    : host_(host),
      pci_address_(std::move(pci_address)),
      log_(std::move(log)),
      control_(std::make_shared<GpuControl>(pci_address_, log_)),
      settings_(std::move(settings)),
      guard_(host.view().defaults, pci_address_.has_value(), log_) {
  throttle_.duty_cycle = settings_.duty_cycle.value_or(host.view().defaults.duty_cycle_when_blind);
  host.add_gpu(control_);
  ticker_.emplace(host.tick(), [this](const Stop&) { update(); });
}

void GpuMonitor::configure(GpuSettings settings) {
  const std::scoped_lock lock(mutex_);
  settings_ = std::move(settings);
}

SensorReading GpuMonitor::reading() const {
  const std::scoped_lock lock(mutex_);
  return reading_;
}

ThrottleState GpuMonitor::throttle() const {
  const std::scoped_lock lock(mutex_);
  return throttle_;
}

void GpuMonitor::set_hashing(bool is_hashing) {
  if (std::exchange(is_hashing_, is_hashing) != is_hashing) control_->set_hashing(is_hashing);
}

void GpuMonitor::update() {
  const Host::View machine = host_.view();
  std::unique_lock lock(mutex_);
  const GpuSettings wanted = settings_;
  SensorReading reading = reading_;
  ThrottleState heat = throttle_;
  lock.unlock();

  const std::optional<double> battery_celsius = machine.battery ? machine.battery->celsius : std::nullopt;
  const bool is_due = Clock::now() >= next_reading_ || wanted != last_wanted_;
  if (is_due && !(machine.awaits_battery && machine.defaults.guards_battery)) {
    next_reading_ = after(machine.sensor_time);
    last_wanted_ = wanted;
    reading = read_sensors(wanted);
    if (machine.defaults.guards_battery && !wanted.temp_file) reading.celsius = battery_celsius;
    heat = guard_.update(wanted, reading, driver_ ? driver_->pause_temperatures() : SensorTemperatures{},
                         battery_celsius);
    control_->update(driver_, wanted, reading.celsius, !heat.pause_reason.empty());
  }
  reading.battery_percent = machine.battery ? machine.battery->percent : std::nullopt;
  lock.lock();
  reading_ = reading;
  throttle_ = heat;
}

SensorReading GpuMonitor::read_sensors(const GpuSettings& wanted) {
  // After a boot, the driver's library may need a while before it answers.
  constexpr int readings_between_tries = 5;
  if (!driver_ && pci_address_ && open_attempts_++ % readings_between_tries == 0)
    driver_ = open_gpu(*pci_address_);
  SensorReading reading = driver_ ? driver_->read() : SensorReading{};
  if (wanted.temp_file) {
    reading.celsius = read_number(*wanted.temp_file);
    if (reading.celsius >= 1000.0) *reading.celsius /= 1000;  // Linux gives millidegrees.
  }
  return reading;
}

}  // namespace sluice
