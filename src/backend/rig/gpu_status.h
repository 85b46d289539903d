#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "backend/hardware/reading.h"
#include "backend/opencl/driver/device.h"

namespace sluice {

constexpr std::array hashrate_windows{Seconds{10}, Seconds{60}, Seconds{900}};
using Hashrates = std::array<std::optional<double>, hashrate_windows.size()>;

// A GPU at one moment.
struct GpuStatus {
  std::size_t index = 0;
  std::shared_ptr<const opencl::Device> device;

  const Algorithm* algorithm = nullptr;  // That the figures below are of.
  KernelSettings settings;               // In force.
  Hashrates rates;
  std::optional<double> recent_rate;  // Over the last second.
  double hashes = 0;
  std::uint32_t batch_size = 0;
  bool is_building = false;  // A kernel or a table.

  std::uint64_t checked = 0;  // Hashes that the CPU has computed again.
  std::uint64_t wrong = 0;    // Those of them that differed.
  std::uint64_t errors = 0;   // Failures of its driver.
  std::string obstacle;       // Why it cannot do the work on offer.
  std::string loss;           // Why it was disabled.
  bool disabled = false;
  bool hung = false;  // One of its threads will never end.

  SensorReading reading;
  ThrottleState rest;

  // Over the shortest window, or before that has passed, over the last second.
  std::optional<double> current_rate() const { return rates.front() ? rates.front() : recent_rate; }

  std::optional<double> rate_per_watt() const {
    const std::optional<double> rate = current_rate();
    const double watts = reading.watts.value_or(0);
    return rate && watts > 0 ? std::optional(*rate / watts) : std::nullopt;
  }

  // Why it runs below its best. Empty: it does not.
  std::string slowed() const {
    if (!reading.slowed.empty() || rest.duty_cycle >= 100) return reading.slowed;
    return "a duty cycle of " + std::to_string(rest.duty_cycle) + '%';
  }

  // Why it is not to hash. Empty: it is.
  std::string halt() const {
    if (disabled) return "retired";
    if (!rest.pause_reason.empty()) return "paused: " + rest.pause_reason;
    return obstacle.empty() ? "" : "idle: " + obstacle;
  }
};

}  // namespace sluice
