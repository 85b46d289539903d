#pragma once

#include <cstdint>
#include <optional>

#include "app/mining/miner.h"

namespace sluice {

// Runs the miner with all the ways to watch and steer it: the API, the pipe, the keys and the reload.
ExitStatus run_with_controls(const App& app, Loop& loop, Miner& miner,
                             std::optional<std::uint64_t> wanted_shares);

}  // namespace sluice
