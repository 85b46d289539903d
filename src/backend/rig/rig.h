#pragma once

#include <list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "backend/rig/gpu_worker.h"
#include "backend/rig/pause_state.h"

namespace sluice {

// Something that has happened to one GPU, or to all.
struct GpuEvent {
  std::string_view kind;  // As in SLUICE_EVENT.
  std::string text;
  std::optional<std::size_t> gpu;
};

// The GPUs' workers, and what they share. One thread owns it. Only its end waits for a driver.
class Rig {
 public:
  Rig(const DeviceSettings& settings, RigOptions options, Log log);
  ~Rig() { stop(); }
  Rig(const Rig&) = delete;
  Rig& operator=(const Rig&) = delete;

  // Gives each of these GPUs its coin, and stops all others. A GPU for which nothing differs mines on.
  // A disabled GPU gets another try, unless `enables` is false.
  void assign(std::vector<Assignment> assignments, const DeviceSettings& settings, bool enables = true);
  // One GPU or all, also those that are yet to be assigned. An empty text ends that reason.
  void pause(std::optional<std::size_t> gpu, PauseReason reason, const std::string& text);
  const PauseState& pauses() const { return pauses_; }
  void restart(std::size_t gpu);
  ethash::LightCaches& light_caches() const { return *services_.light_caches; }

  // To be called several times a second. It pauses and resumes the GPUs, and looks out for drivers that hang.
  // It logs what has changed, and returns that.
  std::vector<GpuEvent> poll();
  // Of the assigned GPUs, by index.
  std::vector<GpuStatus> status() const;

  // For good. The GPUs get their own clocks and fans back at once, since a worker may never end.
  void stop();

 private:
  void apply_pauses(GpuWorker& worker);
  GpuEvent report(const PauseChange& change, const std::vector<GpuStatus>& gpus) const;

  const Log log_;
  RigServices services_;
  PauseState pauses_;
  std::map<std::size_t, bool> has_stock_clocks_;  // As last reported.
  Clock::time_point last_poll_ = Clock::now();
  std::list<GpuWorker> workers_;
};

}  // namespace sluice
