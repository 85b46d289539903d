#pragma once

#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "backend/hardware/host.h"
#include "backend/opencl/programs/program_cache.h"
#include "backend/rig/card.h"
#include "backend/rig/verifier.h"
#include "base/stop.h"
#include "base/ticker.h"

namespace sluice {

class Worker;

// A batch that ran to its end before a newer job voided it.
struct BatchRecord {
  std::size_t gpu = 0;
  std::uint32_t thread = 0;
  Clock::time_point start;
  Clock::time_point end;
  std::uint32_t hashes = 0;
  // Batches are still growing, for which a driver may compile again, or a program is being built.
  bool is_warming_up = false;
  std::uint32_t table_builds = 0;  // On its device, so far.
};

struct RigOptions {
  Seconds probe_interval{60};  // How often the CPU checks a hash that is no share.
  // Whether a GPU idles at work that it cannot do. Where no other will come, it is better disabled.
  bool awaits_other_work = true;
  // These come from other threads, and must not wait.
  std::function<void(const BatchRecord&)> on_batch = [](const BatchRecord&) {};
  std::function<void(GpuLoss)> on_gpu_lost = [](GpuLoss) {};
};

// The devices that mine at one board.
struct Crew {
  std::vector<opencl::Device> devices;
  std::shared_ptr<JobSlot> board;
};

// The GPUs, their workers, and all that those share. Only its end waits for a driver.
class Rig {
 public:
  Rig(const DeviceSettings& settings, RigOptions options, Log log);
  ~Rig();
  Rig(const Rig&) = delete;
  Rig& operator=(const Rig&) = delete;

  // Points each GPU at its board, and dismisses all others. A GPU for which nothing differs mines on.
  void assign(const std::vector<Crew>& crews, const DeviceSettings& settings);

  // Of the GPU with this index, also one that is yet to be assigned. An empty reason resumes.
  void pause(std::size_t index, const std::string& reason);
  void restart(std::size_t index);
  // Of the assigned GPUs, by index.
  std::vector<GpuStatus> status() const;

  // For good. The GPUs get their own settings back at once, since a worker may never end.
  void stop();

  // For the workers.
  const RigOptions& options() const { return options_; }
  const Stop& stopping() const { return stop_; }
  opencl::ProgramCache& cache() { return cache_; }
  const std::shared_ptr<ethash::LightCaches>& light_caches() const { return light_caches_; }
  Verifier& verifier() { return verifier_; }

 private:
  Card& enlist(Orders orders);
  void hire_workers(Card& gpu);
  void watch();

  const RigOptions options_;
  const Log log_;
  Stop stop_;
  Host host_;
  opencl::ProgramCache cache_;
  std::shared_ptr<ethash::LightCaches> light_caches_;
  std::map<std::size_t, std::string> pauses_;
  std::list<Card> gpus_;
  Verifier verifier_;
  std::vector<std::unique_ptr<Worker>> workers_;
  std::mutex mutex_;  // For the watchdog's walks through the GPUs and the workers.
  Ticker watchdog_;
};

}  // namespace sluice
