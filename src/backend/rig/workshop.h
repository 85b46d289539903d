#pragma once

#include <functional>

#include "backend/opencl/programs/program_cache.h"
#include "backend/opencl/search/table_hold.h"
#include "backend/rig/job_board.h"
#include "backend/rig/verifier.h"
#include "base/errors.h"
#include "base/stop.h"
#include "settings/gpu.h"

namespace sluice {

// A batch that ran to its end while its job was live.
struct BatchRecord {
  std::size_t gpu = 0;
  std::uint32_t thread = 0;
  Clock::time_point start;
  Clock::time_point end;
  std::uint32_t hashes = 0;
  // Batches are still growing, for which a driver may compile again, or a program is being built.
  bool is_warming_up = false;
};

// They come from the workers' and the verifier's threads, and must not wait.
struct FarmEvents {
  std::function<void(Share)> on_share = [](const Share&) {};
  std::function<void(const BatchRecord&)> on_batch = [](const BatchRecord&) {};
  // The reason is in the log.
  std::function<void(CardLoss)> on_gpu_lost = [](CardLoss) {};
};

struct FarmSettings {
  DeviceSettings devices;
  const Algorithm* expected = nullptr;  // Its kernels are built while the first job is awaited.
  Seconds probe_interval{60};           // How often the CPU checks a hash that is no share.
};

// What all workers share.
struct Workshop {
  Workshop(FarmSettings farm_settings, FarmEvents farm_events, const Log& log)
      : settings(std::move(farm_settings)),
        events(std::move(farm_events)),
        cache(settings.devices, log),
        light_caches(opencl::light_caches_for(settings.devices)),
        verifier(board, events.on_share, light_caches) {}

  const FarmSettings settings;
  const FarmEvents events;
  Stop stop;
  JobBoard board;
  opencl::ProgramCache cache;
  std::shared_ptr<ethash::LightCaches> light_caches;
  Verifier verifier;
};

}  // namespace sluice
