#pragma once

#include <string>
#include <vector>

#include "app/app.h"

namespace sluice {

// The tables of `sluice profit`. It reads the prices, and measures what is not known yet.
std::string profit_tables(const App& app, const std::vector<opencl::Device>& devices,
                          const ProfitSettings& settings);

}  // namespace sluice
