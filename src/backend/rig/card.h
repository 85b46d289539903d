#pragma once

#include <bitset>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "backend/hardware/gpu_monitor.h"
#include "backend/rig/gpu_status.h"
#include "backend/rig/hashrate_meter.h"
#include "backend/rig/job_slot.h"
#include "base/log.h"

namespace sluice {

enum class GpuLoss { failed, hung };

// What a GPU is to do. They are replaced as one, so that new settings never meet the old pool's algorithm.
struct Orders {
  opencl::Device device;  // With its tuning.
  DeviceSettings settings;
  std::shared_ptr<JobSlot> board;  // Null: the GPU is dismissed.
  unsigned rank = 0;               // Among those that mine.

  // All that shapes the GPU's kernels for an algorithm. Nothing if it is disabled for that.
  std::optional<KernelSettings> shape_for(const Algorithm& algorithm) const;
};

// One mining device: what its workers, the verifier and the reports share. Any thread may use it.
class Card {
 public:
  static constexpr std::size_t wrong_limit = 4;
  static constexpr std::size_t checks_remembered = 32;

  Card(Host& host, Orders orders, const Log& log);

  const opencl::Device& device() const { return *device_; }
  std::size_t index() const { return device_->identity.index; }
  const Log& log() const { return log_; }
  GpuMonitor& monitor() { return monitor_; }

  // New settings for its kernels give a disabled GPU another chance, unless it hangs.
  void give(Orders orders);
  std::shared_ptr<const Orders> orders() const;
  // Gives its care the settings for the algorithm of the moment.
  void tend();

  // An empty reason resumes.
  void pause(std::string reason);
  ThrottleState rest() const;

  // Its workers let go of the device, and start again.
  void restart();
  std::uint64_t restarts() const;

  // So many threads are to mine it. Another algorithm starts the averages anew.
  void turn_to(const Algorithm& algorithm, std::uint32_t threads = 1);
  // To be held while a kernel or a table is built.
  [[nodiscard]] std::shared_ptr<void> building();
  void set_settings(KernelSettings settings);
  // The GPU idles only while each of its threads has one. True if that is news.
  bool set_obstacle(std::uint32_t thread, const std::string& obstacle);

  void count_launch(const Algorithm& algorithm, Clock::time_point start, Clock::time_point end, double hashes,
                    std::uint32_t batch_size);
  void count_check(bool right, Seconds cpu_time = {});
  // The wanted interval, or a longer one if probes would take more than 4% of a core.
  Seconds probe_interval(Seconds wanted) const;
  void count_error();
  // How often the wrong hashes among the recent checks have reached the limit, and whether there are any.
  std::uint64_t alarms() const;
  bool is_suspect() const;

  // False if it was disabled already.
  bool retire(GpuLoss loss, std::string reason);
  bool is_disabled() const;

  GpuStatus status() const;

 private:
  const std::shared_ptr<const opencl::Device> device_;
  const Log log_;
  mutable std::mutex mutex_;
  std::shared_ptr<const Orders> orders_;
  std::string pause_reason_;
  std::uint64_t restarts_ = 0;
  std::vector<std::string> obstacles_ = {""};  // By thread.
  std::weak_ptr<void> building_;
  HashrateMeter meter_;
  GpuStatus status_;
  std::bitset<checks_remembered> recent_wrong_;
  std::uint64_t alarms_ = 0;
  Seconds last_check_time_{};
  std::mutex tending_;  // So that older settings never overtake newer ones.
  GpuMonitor monitor_;
};

}  // namespace sluice
