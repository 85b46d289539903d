#include "settings/device.h"

#include <algorithm>

#include "base/text.h"

namespace sluice {

std::string to_text(const DeviceRef& ref) {
  const auto number_or_all = [](std::optional<std::size_t> it) { return it ? std::to_string(*it) : "all"; };
  if (const auto* index = std::get_if<std::size_t>(&ref)) return std::to_string(*index);
  if (const auto* address = std::get_if<std::string>(&ref)) return *address;
  if (const auto* place = std::get_if<PlatformPlace>(&ref))
    return place->platform + '/' + number_or_all(place->index);
  if (const auto* place = std::get_if<NvidiaPlace>(&ref)) return "nvidia:" + number_or_all(place->index);
  if (const auto* place = std::get_if<AmdFirstPlace>(&ref))
    return "amd-first:" + std::to_string(place->index);
  return "all";
}

std::string to_text(const std::vector<DeviceRef>& refs) {
  std::string text;
  for (const DeviceRef& ref : refs) text += (text.empty() ? "" : ",") + to_text(ref);
  return text;
}

bool names_many(const DeviceRef& ref) {
  return to_text(ref).ends_with("all");
}

bool DeviceIdentity::is(const DeviceRef& ref) const {
  if (const auto* number = std::get_if<std::size_t>(&ref)) return *number == index;
  if (const auto* address = std::get_if<std::string>(&ref)) return *address == pci_address;
  if (const auto* place = std::get_if<NvidiaPlace>(&ref))
    return nvidia_index && (!place->index || place->index == nvidia_index);
  if (const auto* place = std::get_if<AmdFirstPlace>(&ref)) return place->index == amd_first_index;
  const auto* place = std::get_if<PlatformPlace>(&ref);
  return !place || (is_on(place->platform) && place->index.value_or(index_in_platform) == index_in_platform);
}

bool DeviceIdentity::is_among(const std::vector<DeviceRef>& refs) const {
  return std::ranges::any_of(refs, [&](const DeviceRef& ref) { return is(ref); });
}

bool DeviceIdentity::is_on(const std::string& platform) const {
  if (const auto number = parse_whole(platform)) return number == platform_index;
  return platform == "*" || lower_case(platform_names).find(lower_case(platform)) != std::string::npos;
}

}  // namespace sluice
