#pragma once

#include <cstdint>

#include "backend/opencl/search/plan.h"
#include "crypto/ethash/algorithms.h"

namespace sluice::opencl {

// Whether a work-group of ProgPoW can keep a table for every 128 of its work-items.
bool has_room_for_copies(const Device& device);
std::uint32_t progpow_copies(const Plan& plan, const Device& device);

// The search of this height, less the options of cl/dag.cl.
ProgramSource ethash_source(const ethash::Parameters& parameters, const Plan& plan, const Device& device,
                            std::uint64_t height);

}  // namespace sluice::opencl
