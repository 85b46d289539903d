#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "backend/hardware/gpu_control.h"
#include "backend/hardware/host.h"
#include "backend/hardware/reading.h"
#include "backend/hardware/thermal_guard.h"
#include "base/ticker.h"

namespace sluice {

// Watches one GPU on a thread of its own. It reads the sensors, decides when the GPU must pause for heat, and
// applies the user's power limit, clocks and fans. The destructor restores those. The class is thread-safe.
class GpuMonitor {
 public:
  GpuMonitor(Host& host, std::optional<std::string> pci_address, GpuSettings settings, Log log);
  ~GpuMonitor() { control_->restore(); }  // Before the thread is joined, since a reading may hang.
  GpuMonitor(const GpuMonitor&) = delete;
  GpuMonitor& operator=(const GpuMonitor&) = delete;

  void configure(GpuSettings settings);
  SensorReading reading() const;
  ThrottleState throttle() const;  // The pause for heat, and the duty cycle.

  // For the GPU's thread. The clock offsets are on only while it hashes, and are set when this returns.
  void set_hashing(bool is_hashing);

 private:
  void update();
  SensorReading read_sensors(const GpuSettings& wanted);

  Host& host_;
  const std::optional<std::string> pci_address_;
  const Log log_;
  const std::shared_ptr<GpuControl> control_;

  mutable std::mutex mutex_;
  GpuSettings settings_;
  SensorReading reading_;
  ThrottleState throttle_;

  bool is_hashing_ = false;  // This belongs to the GPU's thread.

  // Only the ticker's thread uses these.
  std::shared_ptr<GpuDriver> driver_;
  unsigned open_attempts_ = 0;
  Clock::time_point next_reading_;
  GpuSettings last_wanted_;
  ThermalGuard guard_;
  std::optional<Ticker> ticker_;
};

}  // namespace sluice
