#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string_view>
#include <thread>
#include <vector>

#include "backend/opencl/driver/device.h"
#include "backend/opencl/search/self_test.h"
#include "backend/tuning/benchmark.h"
#include "base/errors.h"
#include "base/log.h"
#include "base/stop.h"
#include "config/invocation.h"
#include "crypto/coin.h"
#include "platform/process.h"

namespace sluice {

// Turns signals into a stop request, and ends the process if stopping takes too long, since no call can
// interrupt a driver that compiles or hangs. It must be made before any other thread.
class Shutdown {
 public:
  explicit Shutdown(int gpu_failure_status);
  ~Shutdown();
  Shutdown(const Shutdown&) = delete;
  Shutdown& operator=(const Shutdown&) = delete;

  Stop& stop() { return stop_; }

  // Requests a stop as a signal does. If the deadline passes, the process exits with `status`.
  void begin(ExitStatus status);

  // What the process exits with. Another miner's restart script may wait for its own status of a GPU failure.
  ExitStatus reported(ExitStatus status) const {
    return status == ExitStatus::no_device ? gpu_failure_status_ : status;
  }

 private:
  void watch();

  ExitStatus gpu_failure_status_;
  StopRequests requests_;
  Stop stop_;
  Stop finished_;
  std::atomic<ExitStatus> status_{ExitStatus::done};
  std::thread watcher_;
};

// What every command is given.
struct App {
  const Invocation& invocation;
  Log log;
  Shutdown& shutdown;

  const Config& config() const { return invocation.config; }

  // The algorithms that the user named, or else all that suit these devices, with the live coins' first.
  std::vector<const Algorithm*> chosen_algorithms(const std::vector<opencl::Device>& devices) const;

  // Finds and logs the devices that the settings select.
  std::vector<opencl::Device> open_devices() const;

  // Those of them that may run the algorithm. Throws UsageError if their settings do not fit them, and
  // NoDeviceError if none is enabled.
  std::vector<opencl::Device> devices_for(const Algorithm& algorithm,
                                          std::vector<opencl::Device> devices) const;
  // For a command that runs kernels by itself, with no rig.
  opencl::SearcherRequest request_for(const opencl::Device& device, const Algorithm& algorithm) const;
  std::shared_ptr<opencl::DagCache> make_dag_cache() const;
  std::unique_ptr<Benchmark> make_benchmark(Log to, Seconds probe_interval = Seconds{3}) const;
};

// The VRAM at the coin's dated height. Zero if it has no DAG, and nothing if the height is not known.
std::optional<std::uint64_t> memory_of(const Coin& coin);

// The indexes of the devices with enough VRAM for the coin. Nothing if the size of its DAG is not known.
std::optional<std::vector<std::size_t>> gpus_that_fit(const Coin& coin,
                                                      const std::vector<opencl::Device>& devices);

// Writes to stdout at once, and throws if that fails.
void print_result(std::string_view text);

}  // namespace sluice
