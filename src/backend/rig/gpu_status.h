#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "backend/hardware/reading.h"
#include "backend/opencl/driver/device.h"

namespace sluice {

constexpr std::array hashrate_windows{Seconds{10}, Seconds{60}, Seconds{900}};
using Hashrates = std::array<std::optional<double>, hashrate_windows.size()>;

struct BatchTiming {
  Clock::time_point start;
  Clock::time_point end;
  std::uint32_t hashes = 0;
};

// One of a GPU's tasks, since it started.
struct TaskStatus {
  KernelSettings settings;   // In force.
  Seconds busy{};            // With launches for jobs.
  double useful_hashes = 0;  // Of the batches that ended before their job did.
  BatchTiming last_batch;    // Of those.
  // Batches are still growing, for which a driver may compile again, or a later kernel or DAG is being made.
  bool is_warming_up = true;
  std::uint64_t checked = 0;
  std::uint64_t wrong = 0;

  void count_batch(const BatchTiming& batch) {
    useful_hashes += batch.hashes;
    last_batch = batch;
  }
};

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
  bool is_building = false;  // A kernel or a DAG.
  std::uint32_t dag_builds = 0;
  std::vector<TaskStatus> tasks;

  std::uint64_t checked = 0;      // Hashes that the CPU has computed again.
  std::uint64_t wrong = 0;        // Those of them that differed.
  std::uint64_t errors = 0;       // Failures of its driver.
  std::string obstacle;           // Why it cannot do the work on offer.
  bool has_stock_clocks = false;  // It has failed while overclocked.
  bool disabled = false;
  std::string disabled_reason;
  bool hung = false;  // Its thread may never end.

  bool is_on_trial = false;   // Auto-tune is trying other settings on it.
  std::string trial_failure;  // Why they have failed. The GPU then waits for its next assignment.
  bool is_next_trial_compiled = false;

  // In dual mining, the same GPU as the second coin sees it. Its tasks are the main coin's guests.
  std::shared_ptr<const GpuStatus> dual;
  bool is_paired = false;  // Both coins are being hashed together.
  // Once measured: the part that the main and the second coin each keep of their hashrate alone.
  std::optional<std::pair<double, double>> dual_fractions;

  SensorReading reading;
  ThrottleState throttle;

  // Over the shortest window, or before that has passed, over the last second.
  std::optional<double> current_rate() const { return rates.front() ? rates.front() : recent_rate; }

  std::optional<double> rate_per_watt() const {
    const std::optional<double> rate = current_rate();
    const double watts = reading.watts.value_or(0);
    return rate && watts > 0 ? std::optional(*rate / watts) : std::nullopt;
  }

  // Why it runs below its best. Empty: it does not.
  std::string slowed() const {
    if (!reading.slowed.empty() || throttle.duty_cycle >= 100) return reading.slowed;
    return "a duty cycle of " + std::to_string(throttle.duty_cycle) + '%';
  }

  // Why it is not to hash. Empty: it is.
  std::string halt() const {
    if (disabled) return "disabled";
    if (!throttle.pause_reason.empty()) return "paused: " + throttle.pause_reason;
    return obstacle.empty() ? "" : "idle: " + obstacle;
  }
};

}  // namespace sluice
