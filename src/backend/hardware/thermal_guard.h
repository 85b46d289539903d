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
  // `has_sensors`: whether a device of its kind should have a temperature.
  ThermalGuard(const Defaults& defaults, bool has_sensors, Log log);

  ThrottleState look(const GpuSettings& wanted, const SensorReading& reading, const HeatLimits& own,
                     std::optional<double> battery_celsius);

 private:
  class Limit {
   public:
    explicit Limit(const char* subject) : subject_(subject) {}
    void look(std::optional<double> celsius, std::uint32_t pause, std::optional<std::uint32_t> resume);
    const std::string& reason() const { return reason_; }

   private:
    const char* subject_;
    std::string reason_;
  };

  void look_at_battery(const GpuSettings& wanted, std::optional<double> celsius);
  void report_blindness(const GpuSettings& wanted, const SensorReading& reading, const ThrottleState& rest);

  Defaults defaults_;
  bool has_sensors_;
  Log log_;
  Limit battery_{"the battery"};
  Limit core_{"it"};
  Limit junction_{"its hottest spot"};
  Limit memory_{"its memory"};
  bool is_blind_ = false;
  bool is_memory_blind_ = false;
  bool is_junction_blind_ = false;
  bool is_battery_limit_kept_ = false;
};

}  // namespace sluice
