#pragma once

#include <string>
#include <vector>

#include "app/app.h"
#include "crypto/coin.h"

// Which coins fit the VRAM of this machine's GPUs.
namespace sluice {

// The devices that would mine. If there is none, the log says why.
std::vector<opencl::Device> selected_gpus(const App& app);

// A line for each device, and then a table with a row for each coin.
std::string coin_table(const std::vector<Coin>& list, const std::vector<opencl::Device>& devices);

}  // namespace sluice
