#include "config/lists.h"

#include <fmt/format.h>

#include <algorithm>
#include "config/formats.h"

namespace sluice::config {
namespace {

const std::vector<Value>& entries_of(const Value& list) {
  if (list.kind != Value::Kind::list) list.expected("a list of objects, as in [ { ... } ]");
  return list.items;
}

template <class Entry>
Value write_list(const Table<Entry>& table, const std::vector<Entry>& entries) {
  Value list{.kind = Value::Kind::list};
  for (const Entry& entry : entries) list.items.push_back(write_object(table, entry));
  return list;
}

// The entry for the same device and algorithm.
auto find_twin(const std::vector<GpuEntry>& entries, const GpuEntry& entry) {
  return std::ranges::find_if(entries, [&](const GpuEntry& other) {
    return other.device == entry.device && other.algorithm == entry.algorithm;
  });
}

}  // namespace

void read_pools(Draft& draft, const Value& list) {
  draft.pools.clear();
  for (const Value& item : entries_of(list)) {
    // A pool that is switched off may ask for anything.
    if (const Value* enabled = item.find("enabled"); enabled && !Switch::read(*enabled)) continue;
    PoolEntry entry;
    entry.origin = item.origin;
    read_object(pool_table(), item, entry);
    draft.pools.push_back(std::move(entry));
  }
}

Value write_pools(const Draft& draft) {
  return write_list(pool_table(), draft.pools);
}

void read_gpus(Draft& draft, const Value& list) {
  std::vector<GpuEntry> entries;
  for (const Value& item : entries_of(list)) {
    GpuEntry entry{.device = EveryDevice{}};
    read_object(gpu_table(), item, entry);
    if (const auto twin = find_twin(entries, entry); twin != entries.cend()) {
      item.refuse(fmt::format(
          "gpus[{}] is already the entry for index {}; give each its own \"index\" or \"algo\", or set "
          "\"threads\" for several threads on one GPU",
          twin - entries.cbegin(), to_text(entry.device)));
    }
    entries.push_back(std::move(entry));
  }
  draft.config.devices.entries = std::move(entries);
}

Value write_gpus(const Draft& draft) {
  const DeviceSettings& devices = draft.config.devices;
  std::vector<GpuEntry> entries = devices.entries;
  if (devices.flags != KernelSettings{} || devices.card_flags != CardSettings{}) {
    const std::vector<DeviceRef> all{EveryDevice{}};
    for (const DeviceRef& device : devices.selected.empty() ? all : devices.selected) {
      const GpuEntry entry{.device = device};
      if (find_twin(entries, entry) == entries.cend()) entries.push_back(entry);
    }
  }
  for (GpuEntry& entry : entries) {
    entry.settings = devices.flags.over(entry.settings);
    entry.card = devices.card_flags.over(entry.card);
  }
  return write_list(gpu_table(), entries);
}

}  // namespace sluice::config
