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

std::vector<DeviceRef> read_device_or_range(const Value& value) {
  const auto ends = split(value.text, '-');
  if (ends.size() != 2 || trim(ends[0]).empty() || value.text.find('/') != std::string::npos)
    return {Device::read(value)};
  const auto first = parse_whole(trim(ends[0]));
  const auto last = parse_whole(trim(ends[1]));
  if (!first || !last || *first > *last || *last > device_index.max) {
    value.expected("a range such as 0-3, of indexes from " + device_index.range());
  }
  std::vector<DeviceRef> devices;
  for (auto index = static_cast<std::size_t>(*first); index <= *last; ++index) devices.emplace_back(index);
  return devices;
}

std::vector<Value> items_of(const Value& value) {
  if (value.kind == Value::Kind::list) return value.items;
  if (value.kind != Value::Kind::text) return {value};
  std::vector<Value> items;
  for (const std::string_view item : split(value.text, ',')) {
    items.push_back({.kind = Value::Kind::text, .text = std::string(item), .origin = value.origin});
  }
  return items;
}

}  // namespace

DeviceRef Device::read(const Value& value) {
  const std::string text = lower_case(trim(value.text));
  if (text == "all") return EveryDevice{};
  if (text == "nvidia:all") return NvidiaPlace{};
  if (text.starts_with("nvidia:"))
    return NvidiaPlace{static_cast<std::size_t>(device_index.read(value.with_text(text.substr(7))))};
  if (auto address = parse_pci_address(text)) return *address;
  if (const auto parts = split(trim(value.text), '/'); parts.size() == 2 && !parts[0].empty()) {
    if (parts[1] == "all") return PlatformPlace{std::string(parts[0])};
    if (parse_whole(parts[1]).value_or(UINT64_MAX) <= device_index.max) {
      return PlatformPlace{std::string(parts[0]), static_cast<std::size_t>(*parse_whole(parts[1]))};
    }
  }
  const auto index = whole_of(value);
  if (!index || *index > device_index.max) {
    value.expected(
        fmt::format("an index from {}, a PCI address such as 03:00.0, or \"all\"", device_index.range()));
  }
  return static_cast<std::size_t>(*index);
}

Value Device::write(const DeviceRef& device) {
  const auto* index = std::get_if<std::size_t>(&device);
  return index ? Whole::write(*index) : Value::string(to_text(device));
}

std::vector<DeviceRef> DeviceList::read(const Value& value) {
  std::vector<DeviceRef> devices;
  std::size_t named = 0;
  for (const Value& item : items_of(value)) {
    for (DeviceRef& device : read_device_or_range(item)) {
      if (++named > most_named) value.refuse(fmt::format("names more than {} devices", most_named));
      if (std::ranges::count(devices, device) == 0) devices.push_back(std::move(device));
    }
  }
  if (devices.empty()) value.refuse("the list is empty; write null for every GPU");
  if (std::ranges::count(devices, DeviceRef(EveryDevice{})) > 0) devices.clear();
  return devices;
}

Value DeviceList::write(const std::vector<DeviceRef>& devices) {
  if (devices.empty()) return {};
  Value list{.kind = Value::Kind::list};
  for (const DeviceRef& device : devices) list.items.push_back(Device::write(device));
  return list;
}

}  // namespace sluice::config
