#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string_view>

#include "backend/opencl/tables/table.h"

namespace sluice::opencl {

// Throws NoDeviceError, which says what the algorithm needs, if the device cannot hold the table.
void check_fit(const Device& device, const TableSpec& spec, std::string_view algorithm);

// The tables of one device, for its threads to share: the one in use, and the next. A table lasts for as long
// as a thread holds it.
class TableStore {
 public:
  static std::shared_ptr<TableStore> of(const GpuContext& gpu);

  // Finds the table, or starts on it. Null if the tables that others hold leave it no room, unless the caller
  // `insists`: then it is for the driver to refuse.
  std::shared_ptr<const Table> obtain(const GpuContext& gpu, Table::Order order, bool insists);
  bool is_empty() const;
  // How many it has started on.
  std::uint32_t builds() const { return builds_; }

 private:
  mutable std::mutex mutex_;
  std::array<std::weak_ptr<const Table>, 2> slots_;
  std::atomic<std::uint32_t> builds_{0};
};

}  // namespace sluice::opencl
