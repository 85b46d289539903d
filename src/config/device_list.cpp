#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "base/text.h"
#include "config/formats.h"

namespace sluice::config {
namespace {

constexpr Whole device_index{0, 1023};
constexpr std::size_t most_named = 2048;  // In one list, repeats included.

std::optional<unsigned> parse_hex(std::string_view text, unsigned max) {
  unsigned number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, 16);
  if (error != std::errc() || end != text.data() + text.size() || number > max) return std::nullopt;
  return number;
}

// [DOMAIN:]BUS:SLOT.FUNCTION, as lspci and nvidia-smi print it.
std::optional<std::string> parse_pci_address(std::string_view text) {
  auto parts = split(text, ':');
  if (parts.size() == 2) parts.insert(parts.begin(), "0");
  const auto last = split(parts.back(), '.');
  if (parts.size() != 3 || last.size() != 2) return std::nullopt;
  const auto domain = parse_hex(parts[0], UINT32_MAX);
  const auto bus = parse_hex(parts[1], 0xff);
  const auto slot = parse_hex(last[0], 0x1f);
  const auto function = parse_hex(last[1], 7);
  if (!domain || !bus || !slot || !function) return std::nullopt;
  return fmt::format("{:04x}:{:02x}:{:02x}.{}", *domain, *bus, *slot, *function);
}

std::vector<DeviceRef> read_device_or_range(const Json& value) {
  const auto ends = split(value.scalar(), '-');
  if (ends.size() != 2 || trim(ends[0]).empty() || value.scalar().find_first_of("/:") != std::string::npos)
    return {Device::read(value)};
  const auto first = parse_whole(trim(ends[0]));
  const auto last = parse_whole(trim(ends[1]));
  if (!first || !last || *first > *last || *last > device_index.max) {
    expected(value, "a range such as 0-3, of indexes from " + device_index.range());
  }
  std::vector<DeviceRef> devices;
  for (auto index = static_cast<std::size_t>(*first); index <= *last; ++index) devices.emplace_back(index);
  return devices;
}

std::vector<Json> items_of(const Json& value) {
  if (value.is_array()) return value.items();
  if (!value.string()) return {value};
  std::vector<Json> items;
  for (const std::string_view item : split(value.scalar(), ',')) {
    items.push_back(value.with_text(item));
  }
  return items;
}

}  // namespace

DeviceRef Device::read(const Json& value) {
  const std::string text = lower_case(trim(value.scalar()));
  if (text == "all") return EveryDevice{};
  if (text == "nvidia:all") return NvidiaPlace{};
  if (text.starts_with("nvidia:"))
    return NvidiaPlace{static_cast<std::size_t>(device_index.read(value.with_text(text.substr(7))))};
  if (text.starts_with("amd-first:"))
    return AmdFirstPlace{static_cast<std::size_t>(device_index.read(value.with_text(text.substr(10))))};
  if (auto address = parse_pci_address(text)) return *address;
  if (const auto parts = split(trim(value.scalar()), '/'); parts.size() == 2 && !parts[0].empty()) {
    if (parts[1] == "all") return PlatformPlace{std::string(parts[0])};
    if (parse_whole(parts[1]).value_or(UINT64_MAX) <= device_index.max) {
      return PlatformPlace{std::string(parts[0]), static_cast<std::size_t>(*parse_whole(parts[1]))};
    }
  }
  const auto index = whole_of(value);
  if (!index || *index > device_index.max) {
    expected(value, fmt::format("an index from {}, a PCI address such as 03:00.0, or \"all\"",
                                device_index.range()));
  }
  return static_cast<std::size_t>(*index);
}

Json Device::write(const DeviceRef& device) {
  const auto* index = std::get_if<std::size_t>(&device);
  return index ? Whole::write(*index) : Json(to_text(device));
}

std::vector<DeviceRef> DeviceList::read(const Json& value) {
  std::vector<DeviceRef> devices;
  std::size_t named = 0;
  for (const Json& item : items_of(value)) {
    for (DeviceRef& device : read_device_or_range(item)) {
      if (++named > most_named) refuse(value, fmt::format("names more than {} devices", most_named));
      if (std::ranges::count(devices, device) == 0) devices.push_back(std::move(device));
    }
  }
  if (devices.empty()) refuse(value, "the list is empty; write null for every GPU");
  if (std::ranges::count(devices, DeviceRef(EveryDevice{})) > 0) devices.clear();
  return devices;
}

Json DeviceList::write(const std::vector<DeviceRef>& devices) {
  if (devices.empty()) return {};
  Json list = Json::array();
  for (const DeviceRef& device : devices) list.push(Device::write(device));
  return list;
}

}  // namespace sluice::config
