#include "backend/opencl/driver/memory_budget.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "platform/machine.h"

namespace sluice::opencl {

MemoryBudget memory_budget(const Device& device) {
  constexpr std::uint64_t mebibyte = 1 << 20;
  // Room for the driver, and for a desktop on the same card.
  const std::uint64_t reserve = std::max(device.memory / 25, std::min(512 * mebibyte, device.memory / 4));
  MemoryBudget budget{.comfortable = device.memory - reserve,
                      .most = device.memory - device.memory / 64,
                      .description = format_size(device.memory)};

  const auto free = device.shares_host_memory ? available_memory() : std::nullopt;
  if (free && *free / 3 < budget.comfortable) {
    // Android kills the process, and with it Termux, well before the last of the RAM is gone.
    budget.comfortable = *free / 3;
    budget.most = std::min(budget.most, *free - *free / 8);
    budget.bound_by_host = true;
    budget.description = fmt::format("the host's memory, of which {} is free", format_size(*free));
  }
  return budget;
}

}  // namespace sluice::opencl
