#include "settings/gpu.h"
#include <fmt/format.h>

#include <map>
#include "base/errors.h"
#include "base/text.h"

namespace sluice {
namespace {

bool is_listed(const std::vector<GpuEntry>& entries, const DeviceIdentity& device,
               const Algorithm& algorithm) {
  std::map<int, bool> listed;  // By how well the entries suit the algorithm.
  for (const GpuEntry& entry : entries) {
    const auto* place = std::get_if<PlatformPlace>(&entry.device);
    if (!entry.enabled || (place && !device.is_on(place->platform))) continue;
    listed[entry.algorithm == &algorithm ? 0 : entry.algorithm == nullptr ? 1 : 2] |= device.is(entry.device);
  }
  return !listed.empty() && listed.begin()->second;
}

// The strongest first.
std::vector<const GpuEntry*> entries_for(const std::vector<GpuEntry>& entries, const DeviceIdentity& device,
                                         const Algorithm& algorithm) {
  std::vector<const GpuEntry*> found;
  for (const bool for_every_device : {false, true}) {
    for (const Algorithm* scope : {&algorithm, static_cast<const Algorithm*>(nullptr)}) {
      for (const GpuEntry& entry : entries) {
        if (to_text(entry.device).ends_with("all") != for_every_device) continue;
        if (entry.algorithm == scope && device.is(entry.device)) found.push_back(&entry);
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
          .launch_time = pick(&KernelSettings::launch_time)};
}

CardSettings CardSettings::over(const CardSettings& weaker) const {
  const auto pick = [&](auto member) { return this->*member ? this->*member : weaker.*member; };
  return {.duty_cycle = pick(&CardSettings::duty_cycle),
          .pause_temp = pick(&CardSettings::pause_temp),
          .resume_temp = pick(&CardSettings::resume_temp),
          .temp_file = pick(&CardSettings::temp_file)};
}

void CardSettings::check() const {
  if (pause_temp && resume_temp >= pause_temp) {
    throw UsageError(fmt::format("resume_temp: {} must be below pause_temp, {}", *resume_temp, *pause_temp));
  }
}

std::string to_text(const DeviceRef& ref) {
  if (const auto* index = std::get_if<std::size_t>(&ref)) return std::to_string(*index);
  if (const auto* address = std::get_if<std::string>(&ref)) return *address;
  if (const auto* place = std::get_if<PlatformPlace>(&ref)) {
    return place->platform + '/' + (place->index ? std::to_string(*place->index) : "all");
  }
  return "all";
}

bool DeviceIdentity::is(const DeviceRef& ref) const {
  if (const auto* number = std::get_if<std::size_t>(&ref)) return *number == index;
  if (const auto* address = std::get_if<std::string>(&ref)) return *address == pci_address;
  const auto* place = std::get_if<PlatformPlace>(&ref);
  return !place || (is_on(place->platform) && place->index.value_or(index_in_platform) == index_in_platform);
}

bool DeviceIdentity::is_on(const std::string& platform) const {
  if (const auto number = parse_whole(platform)) return number == platform_index;
  return platform == "*" || lower_case(platform_names).find(lower_case(platform)) != std::string::npos;
}

KernelSettings DeviceSettings::for_device(const DeviceIdentity& device, const Algorithm& algorithm) const {
  KernelSettings merged = flags;
  for (const GpuEntry* entry : entries_for(entries, device, algorithm)) merged = merged.over(entry->settings);
  return merged;
}

CardSettings DeviceSettings::for_card(const DeviceIdentity& device, const Algorithm& algorithm) const {
  CardSettings merged = card_flags;
  for (const GpuEntry* entry : entries_for(entries, device, algorithm)) merged = merged.over(entry->card);
  return merged;
}

bool DeviceSettings::is_enabled(const DeviceIdentity& device, const Algorithm& algorithm) const {
  for (const GpuEntry& entry : entries) {
    const bool applies = device.is(entry.device) && (!entry.algorithm || entry.algorithm == &algorithm);
    if (applies && !entry.enabled) return false;
  }
  return !only_listed || is_listed(entries, device, algorithm);
}

}  // namespace sluice
