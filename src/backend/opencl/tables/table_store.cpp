#include "backend/opencl/tables/table_store.h"

#include <algorithm>
#include <utility>

#include "backend/opencl/driver/memory_budget.h"
#include "base/errors.h"
#include "base/text.h"

namespace sluice::opencl {

void check_fit(const Device& device, const TableSpec& spec, std::string_view algorithm) {
  const MemoryBudget budget = memory_budget(device);
  const std::string needs =
      fmt::format("{} needs {} of memory at this height, and {} has {}", algorithm,
                  format_size(spec.memory_needed()), device.label(), budget.description);
  if (spec.memory_needed() > budget.most)
    throw NoDeviceError(fmt::format("{}, of which {} can be used. `sluice coins` shows what fits", needs,
                                    format_size(budget.most)));
  if (TableShape(device, spec).parts > max_buffers)
    throw NoDeviceError(fmt::format("{}, but only {} in one buffer", needs, format_size(device.max_buffer)));
}

std::shared_ptr<TableStore> TableStore::of(const GpuContext& gpu) {
  SharedContext& shared = gpu.shared();
  const std::scoped_lock lock(shared.mutex);
  if (!shared.tables) shared.tables = std::make_shared<TableStore>();
  return shared.tables;
}

std::shared_ptr<const Table> TableStore::obtain(const GpuContext& gpu, Table::Order order, bool insists) {
  const std::scoped_lock lock(mutex_);
  std::uint64_t taken = 0;
  for (const auto& slot : slots_) {
    auto table = slot.lock();
    if (table && table->spec().key == order.spec.key) return table;
    if (table) taken += table->spec().bytes();
  }
  if (!slots_[0].expired()) std::swap(slots_[0], slots_[1]);
  const bool has_room = taken == 0 || (slots_[0].expired() && taken + order.spec.memory_needed() <=
                                                                  memory_budget(gpu.device()).comfortable);
  if (!has_room && !insists) return nullptr;
  auto table = std::make_shared<const Table>(gpu, std::move(order));
  slots_[0] = table;
  ++builds_;
  return table;
}

bool TableStore::is_empty() const {
  const std::scoped_lock lock(mutex_);
  return slots_[0].expired() && slots_[1].expired();
}

}  // namespace sluice::opencl
