#pragma once

#include "backend/opencl/driver/device.h"

namespace sluice::opencl {

struct MemoryBudget {
  std::uint64_t comfortable = 0;  // The VRAM, in bytes, that automatic settings may use.
  std::uint64_t most = 0;         // The VRAM that the user's own settings may use.
  bool bound_by_host = false;     // The device claims more than the host has free.
  std::string description;
};

MemoryBudget memory_budget(const Device& device);

}  // namespace sluice::opencl
