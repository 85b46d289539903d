#pragma once

#include <cstdint>

#include "backend/opencl/search/plan.h"
#include "crypto/ethash/algorithms.h"

namespace sluice::opencl {

// The search of this height, less the options of cl/table.cl.
ProgramSource ethash_source(const ethash::Parameters& parameters, const Plan& plan, std::uint64_t height);

}  // namespace sluice::opencl
