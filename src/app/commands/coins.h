#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/app.h"
#include "crypto/coin.h"

// Which coins fit the VRAM of this machine's GPUs.
namespace sluice {

// The devices that would mine. If there is none, the log says why.
std::vector<opencl::Device> selected_gpus(const App& app);

// The indexes of the devices with enough VRAM for the coin. Nothing if the size of its DAG is not known.
std::optional<std::vector<std::size_t>> gpus_that_fit(const Coin& coin,
                                                      const std::vector<opencl::Device>& devices);

// A line for each device, and then a table with a row for each coin.
std::string coin_table(const std::vector<Coin>& list, const std::vector<opencl::Device>& devices);

}  // namespace sluice
