#pragma once

#include <array>
#include <mutex>

#include "backend/opencl/device.h"
#include "backend/rate_meter.h"
#include "base/log.h"

namespace sluice {

constexpr std::array rate_windows{Seconds{10}, Seconds{60}, Seconds{900}};
using Rates = std::array<std::optional<double>, rate_windows.size()>;

struct GpuStatus {
  std::size_t index = 0;
  Rates rates;
  std::optional<double> recent_rate;  // Over the last second.
  std::uint32_t batch_size = 0;
  std::uint64_t checked = 0;  // Hashes that the CPU has computed again.
  std::uint64_t wrong = 0;    // Those of them that differed.
  bool retired = false;
};

// One mining device: what its workers, the verifier and the reports share. Any thread may use it.
class Gpu {
 public:
  Gpu(opencl::Device device, const Log& log);

  const opencl::Device& device() const { return device_; }
  std::size_t index() const { return device_.identity.index; }
  const Log& log() const { return log_; }

  void count_launch(Clock::time_point start, Clock::time_point end, double hashes, std::uint32_t batch_size);
  void count_check(bool right);

  // True for the first call only.
  bool retire();
  bool is_retired() const;

  GpuStatus status() const;

 private:
  const opencl::Device device_;
  const Log log_;
  mutable std::mutex mutex_;
  RateMeter meter_;
  GpuStatus status_;
};

}  // namespace sluice
