#include "settings/gpu.h"
#include <fmt/format.h>

#include <map>
#include "base/errors.h"

namespace sluice {
namespace {

bool is_listed(const std::vector<GpuEntry>& entries, const DeviceIdentity& device,
               const Algorithm& algorithm) {
  std::map<int, bool> listed;  // By how well the entries suit the algorithm.
  for (const GpuEntry& entry : entries) {
    const auto* place = std::get_if<PlatformPlace>(&entry.device);
    if (!entry.enabled || entry.is_from_flags || (place && !device.is_on(place->platform))) continue;
    listed[entry.algorithm == &algorithm ? 0 : entry.algorithm == nullptr ? 1 : 2] |= entry.is_for(device);
  }
  return !listed.empty() && listed.begin()->second;
}

GpuEntry from_lists(const std::vector<GpuEntry>& entries, const DeviceIdentity& device) {
  GpuEntry merged;
  for (const GpuEntry& entry : entries) {
    if (!entry.is_from_flags || !entry.is_for(device)) continue;
    merged.settings = merged.settings.over(entry.settings);
    merged.gpu = merged.gpu.over(entry.gpu);
  }
  return merged;
}

// Those of the files, the strongest first.
std::vector<const GpuEntry*> entries_for(const std::vector<GpuEntry>& entries, const DeviceIdentity& device,
                                         const Algorithm& algorithm) {
  std::vector<const GpuEntry*> found;
  for (const bool for_every_device : {false, true}) {
    // A pair also takes the entries of its main algorithm.
    for (const Algorithm* scope : {&algorithm, &algorithm.first(), static_cast<const Algorithm*>(nullptr)}) {
      for (const GpuEntry& entry : entries) {
        if (entry.is_from_flags || names_many(entry.device) != for_every_device) continue;
        if (entry.algorithm == scope && entry.is_for(device)) found.push_back(&entry);
      }
    }
  }
  return found;
}

}  // namespace

KernelSettings KernelSettings::over(const KernelSettings& weaker) const {
  const auto pick = [&](auto member) { return this->*member ? this->*member : weaker.*member; };
  return {.intensity = pick(&KernelSettings::intensity),
          .worksize = pick(&KernelSettings::worksize),
          .strided_index = pick(&KernelSettings::strided_index),
          .mem_chunk = pick(&KernelSettings::mem_chunk),
          .threads = pick(&KernelSettings::threads),
          .vectors = pick(&KernelSettings::vectors),
          .kernel = pick(&KernelSettings::kernel),
          .launch_time = pick(&KernelSettings::launch_time),
          .dual_intensity = pick(&KernelSettings::dual_intensity)};
}

GpuSettings GpuSettings::over(const GpuSettings& weaker) const {
  const auto pick = [&](auto member) { return this->*member ? this->*member : weaker.*member; };
  const GpuSettings& cooling = fan || fan_target ? *this : weaker;
  return {.duty_cycle = pick(&GpuSettings::duty_cycle),
          .pause_temp = pick(&GpuSettings::pause_temp),
          .resume_temp = pick(&GpuSettings::resume_temp),
          .temp_file = pick(&GpuSettings::temp_file),
          .memory_pause_temp = pick(&GpuSettings::memory_pause_temp),
          .memory_resume_temp = pick(&GpuSettings::memory_resume_temp),
          .junction_pause_temp = pick(&GpuSettings::junction_pause_temp),
          .power_limit = pick(&GpuSettings::power_limit),
          .core_clock = pick(&GpuSettings::core_clock),
          .memory_clock = pick(&GpuSettings::memory_clock),
          .core_offset = pick(&GpuSettings::core_offset),
          .memory_offset = pick(&GpuSettings::memory_offset),
          .fan = cooling.fan,
          .fan_target = cooling.fan_target};
}

GpuSettings GpuSettings::only_clocks() const {
  return {.core_clock = core_clock,
          .memory_clock = memory_clock,
          .core_offset = core_offset,
          .memory_offset = memory_offset};
}

GpuSettings GpuSettings::without_clocks() const {
  GpuSettings rest = *this;
  rest.core_clock = rest.memory_clock = std::nullopt;
  rest.core_offset = rest.memory_offset = std::nullopt;
  return rest;
}

GpuSettings GpuSettings::without_controls() const {
  GpuSettings rest = without_clocks();
  rest.power_limit.reset();
  rest.fan = rest.fan_target = std::nullopt;
  return rest;
}

void GpuSettings::check() const {
  const auto check_pair = [](std::string_view of, auto pause, auto resume) {
    if (!pause || !resume || *resume < *pause) return;
    throw UsageError(
        fmt::format("{0}resume_temp: {1} must be below {0}pause_temp, {2}", of, *resume, *pause));
  };
  check_pair("", pause_temp, resume_temp);
  check_pair("memory_", memory_pause_temp, memory_resume_temp);
  if (fan && fan_target)
    throw UsageError("fan and fan_target both set the fans; give a GPU only one of them");
}

KernelSettings DeviceSettings::for_device(const DeviceIdentity& device, const Algorithm& algorithm) const {
  KernelSettings merged = from_lists(entries, device).settings.over(flags);
  for (const GpuEntry* entry : entries_for(entries, device, algorithm)) merged = merged.over(entry->settings);
  if (defaults.longest_launch && merged.launch_time > defaults.longest_launch)
    merged.launch_time = defaults.longest_launch;
  return merged.over({.launch_time = defaults.launch_time});
}

GpuSettings DeviceSettings::for_gpu(const DeviceIdentity& device, const Algorithm& algorithm) const {
  GpuSettings merged = from_lists(entries, device).gpu.over(gpu_flags);
  for (const GpuEntry* entry : entries_for(entries, device, algorithm)) merged = merged.over(entry->gpu);
  for (const GpuEntry& entry : entries) {
    if (!entry.is_for(device)) continue;
    // Clocks that are stable for one algorithm may crash another.
    GpuSettings shared = entry.gpu.without_clocks();
    if (merged.pause_temp) shared.resume_temp.reset();
    if (merged.memory_pause_temp) shared.memory_resume_temp.reset();
    merged = merged.over(shared);
  }
  return merged;
}

bool DeviceSettings::is_enabled(const DeviceIdentity& device, const Algorithm& algorithm) const {
  for (const GpuEntry& entry : entries) {
    const bool applies = entry.is_for(device) && (!entry.algorithm || entry.algorithm == &algorithm ||
                                                  entry.algorithm == algorithm.main);
    if (applies && !entry.enabled) return false;
  }
  return !only_listed || is_listed(entries, device, algorithm.first());
}

bool DeviceSettings::allows_pair(const DeviceIdentity& device, const Algorithm& pair) const {
  return is_enabled(device, pair) && is_enabled(device, *pair.dual) &&
         for_device(device, pair).dual_intensity != 0U;
}

}  // namespace sluice
