#pragma once

#include <array>
#include <mutex>

#include <bitset>
#include "backend/hardware/reading.h"
#include "backend/opencl/driver/device.h"
#include "backend/rig/rate_meter.h"
#include "base/log.h"

namespace sluice {

constexpr std::array rate_windows{Seconds{10}, Seconds{60}, Seconds{900}};
using Rates = std::array<std::optional<double>, rate_windows.size()>;

enum class CardLoss { failed, hung, bad_settings };

struct CardStatus {
  std::size_t index = 0;
  Rates rates;
  std::optional<double> recent_rate;  // Over the last second.
  std::uint32_t batch_size = 0;
  std::uint64_t checked = 0;  // Hashes that the CPU has computed again.
  std::uint64_t wrong = 0;    // Those of them that differed.
  std::uint64_t errors = 0;   // Failures of its driver.
  bool retired = false;
  bool hung = false;  // One of its threads will never end.
  Reading reading;
  Rest rest;
  KernelSettings settings;  // In force.
};

// One mining device: what its workers, the verifier and the reports share. Any thread may use it.
class Card {
 public:
  static constexpr std::size_t wrong_limit = 4;
  static constexpr std::size_t checks_remembered = 32;

  Card(opencl::Device device, const Log& log, unsigned rank = 0);

  const opencl::Device& device() const { return device_; }
  std::size_t index() const { return device_.identity.index; }
  unsigned rank() const { return rank_; }  // Among those that mine.
  const Log& log() const { return log_; }

  void count_launch(Clock::time_point start, Clock::time_point end, double hashes, std::uint32_t batch_size);
  void count_check(bool right, Seconds cpu_time = {});
  // The wanted interval, or a longer one if probes would take more than 4% of a core.
  Seconds probe_interval(Seconds wanted) const;
  void count_error();
  // How often the wrong hashes among the recent checks have reached the limit, and whether there are any.
  std::uint64_t alarms() const;
  bool is_suspect() const;

  void set_settings(KernelSettings settings);
  void set_care(const Reading& reading, Rest rest);
  Rest rest() const;

  // True for the first call only.
  bool retire(CardLoss loss);
  bool is_retired() const;

  CardStatus status() const;

 private:
  const opencl::Device device_;
  const Log log_;
  const unsigned rank_;
  mutable std::mutex mutex_;
  RateMeter meter_;
  CardStatus status_;
  std::bitset<checks_remembered> recent_wrong_;
  std::uint64_t alarms_ = 0;
  Seconds last_check_time_{};
};

}  // namespace sluice
