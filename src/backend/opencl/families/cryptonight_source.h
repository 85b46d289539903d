// The options and the generated code of CryptoNight's two programs.
#pragma once

#include "backend/opencl/search/plan.h"
#include "crypto/cryptonight/variant.h"

namespace sluice::opencl {

// The work-items that share a hash in the main loop.
std::uint32_t cryptonight_team(const cryptonight::Variant& variant, const Plan& plan);

ProgramSource cryptonight_ends_source(const cryptonight::Variant& variant, Plan plan, const Device& device);
ProgramSource cryptonight_sweeps_source(const cryptonight::Variant& variant, const Plan& plan,
                                        const Device& device);

// Only cn/r's depends on the height.
ProgramSource cryptonight_loop_source(const cryptonight::Variant& variant, const Plan& plan,
                                      const Device& device, std::uint64_t height);

}  // namespace sluice::opencl
