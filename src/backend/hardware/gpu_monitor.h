#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>

#include "backend/hardware/gpu_control.h"
#include "backend/hardware/host.h"
#include "backend/hardware/reading.h"
#include "backend/hardware/thermal_guard.h"
#include "base/ticker.h"

namespace sluice {

// Looks after one GPU, on a thread of its own: reads its sensors, says when it must rest, and holds its
// power limit, clocks and fans at what the user asked for. Its end restores them. Any thread may use it.
class GpuMonitor {
 public:
  // While one lives, the clock offsets are off: a bit that flips in a table's build spoils hashes for long.
  using Hold = std::shared_ptr<void>;

  GpuMonitor(Host& host, std::optional<std::string> pci_address, GpuSettings settings, Log log);
  ~GpuMonitor() { control_->restore(); }  // Before its thread is awaited, since a reading may hang.
  GpuMonitor(const GpuMonitor&) = delete;
  GpuMonitor& operator=(const GpuMonitor&) = delete;

  void configure(GpuSettings settings);
  SensorReading reading() const;
  ThrottleState rest() const;

  // The offsets are on only while one of the GPU's threads hashes. Both return once it is set accordingly.
  void set_hashing(std::uint32_t thread, bool is_hashing);
  [[nodiscard]] Hold hold_offsets();

 private:
  void look();
  SensorReading read_sensors(const GpuSettings& wanted);
  void publish(const SensorReading& reading, const ThrottleState& rest);

  Host& host_;
  const std::optional<std::string> pci_address_;
  const Log log_;
  const std::shared_ptr<GpuControl> control_;

  mutable std::mutex mutex_;
  GpuSettings settings_;
  SensorReading reading_;
  ThrottleState rest_;

  std::mutex hashing_mutex_;
  std::set<std::uint32_t> hashing_threads_;

  // These belong to its thread.
  std::shared_ptr<GpuDriver> driver_;
  unsigned tries_ = 0;
  Clock::time_point next_reading_;
  GpuSettings last_wanted_;
  ThermalGuard guard_;
  ThrottleState heat_;
  Hold pause_hold_;
  std::string logged_reason_;
  std::optional<Ticker> ticker_;
};

// Throws UsageError for a value outside the GPU's range.
void check_gpu_settings(const std::optional<std::string>& pci_address, const GpuSettings& settings);

}  // namespace sluice
