#pragma once

#include <optional>
#include <string>

#include "backend/hardware/gpu_driver.h"
#include "base/log.h"
#include "platform/machine.h"
#include "settings/gpu.h"

namespace sluice {

// Decides from one GPU's readings whether it must cool down. A missing reading never ends a pause.
class ThermalGuard {
 public:
  // `has_sensors`: whether this kind of device is expected to report a temperature.
  ThermalGuard(const Defaults& defaults, bool has_sensors, Log log);

  ThrottleState update(const GpuSettings& wanted, const SensorReading& reading, const SensorTemperatures& own,
                       std::optional<double> battery_celsius);

 private:
  // One sensor's pause, which ends only at a lower temperature.
  class Limit {
   public:
    explicit Limit(const char* subject) : subject_(subject) {}
    void update(std::optional<double> celsius, std::uint32_t pause, std::optional<std::uint32_t> resume);
    const std::string& reason() const { return reason_; }

   private:
    const char* subject_;
    std::string reason_;
  };

  void check_battery(const GpuSettings& wanted, std::optional<double> celsius);
  void warn_of_missing_sensors(const GpuSettings& wanted, const SensorReading& reading,
                               const ThrottleState& throttle);

  Defaults defaults_;
  bool has_sensors_;
  Log log_;
  Limit battery_{"the battery"};
  Limit core_{"the core"};
  Limit junction_{"the hot spot"};
  Limit memory_{"the VRAM"};
  bool lacks_core_sensor_ = false;
  bool lacks_memory_sensor_ = false;
  bool lacks_junction_sensor_ = false;
  bool has_warned_of_battery_limit_ = false;
};

}  // namespace sluice
