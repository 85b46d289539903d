#include "backend/opencl/driver/memory_budget.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "platform/machine.h"

namespace sluice::opencl {

namespace {

MemoryBudget budget_within(std::uint64_t memory) {
  constexpr std::uint64_t mebibyte = 1 << 20;
  // Room for the driver, and for a desktop on the same GPU.
  const std::uint64_t reserve = std::max(memory / 25, std::min(512 * mebibyte, memory / 4));
  return {.comfortable = memory - reserve, .most = memory - memory / 64, .description = format_size(memory)};
}

}  // namespace

MemoryBudget memory_budget(const Device& device) {
  MemoryBudget budget = budget_within(device.memory);
  const auto free = device.shares_host_memory ? available_memory() : std::nullopt;
  const MemoryBudget own = budget_within(device.memory_set_aside);
  if (free && own.comfortable + *free / 3 < budget.comfortable) {
    // Android kills the process, and with it Termux, well before the last of the RAM is gone.
    budget.comfortable = own.comfortable + *free / 3;
    budget.most = std::min(budget.most, own.most + *free - *free / 8);
    budget.bound_by_host = true;
    budget.description =
        fmt::format("{}the host's memory, of which {} is free",
                    own.most > 0 ? own.description + " of its own and " : "", format_size(*free));
  }
  return budget;
}

}  // namespace sluice::opencl
