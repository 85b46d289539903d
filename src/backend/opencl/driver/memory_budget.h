#pragma once

#include "backend/opencl/driver/device.h"

namespace sluice::opencl {

struct MemoryBudget {
  std::uint64_t comfortable = 0;  // For automatic settings.
  std::uint64_t most = 0;         // For a user's.
  bool bound_by_host = false;     // The device claims more than the host has free.
  std::string description;
};

MemoryBudget memory_budget(const Device& device);

}  // namespace sluice::opencl
