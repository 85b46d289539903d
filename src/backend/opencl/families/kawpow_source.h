#pragma once

#include <cstdint>
#include <string>

namespace sluice::opencl {

// The macros COMPUTE and MERGE of cl/ethash/kawpow.cl.
std::string kawpow_macros(std::uint64_t period);

}  // namespace sluice::opencl
