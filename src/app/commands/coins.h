#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/app.h"
#include "crypto/coin.h"

// Which of this machine's devices hold which coin.
namespace sluice {

// Those that would mine. With none, the log says why.
std::vector<opencl::Device> devices_to_chart(const App& app);

// The indexes of the devices that hold it. Nothing if that is not known.
std::optional<std::vector<std::size_t>> holders_of(const Coin& coin,
                                                   const std::vector<opencl::Device>& devices);

// The devices, and then a row for each of these coins.
std::string coin_chart(const std::vector<Coin>& list, const std::vector<opencl::Device>& devices);

}  // namespace sluice
