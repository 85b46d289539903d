#pragma once

#include "config/command_line.h"
#include "config/refusal.h"
#include "config/tables.h"

namespace sluice::config {

bool names_algorithm(const GivenFlag& flag);

// Whether two flags set the same thing of a pool, as -u and -O do.
bool set_the_same(const GivenFlag& one, const GivenFlag& other);

// SLUICE_USER is every pool's wallet, and the pool of another coin would never pay to it.
void refuse_one_wallet_for_many_coins(const CommandLine& line, const std::vector<PoolSettings>& pools);

// Applies -a and the pool flags, whose meaning depends on their order, as in XMRig. Each -o opens a pool,
// and together they replace those of the file. With no -o, the flags change every main pool of the file.
void read_pool_flags(const CommandLine& line, Draft& draft);

// The pools that are filled in, each with its algorithm. If `required`, anything less is a UsageError.
std::vector<PoolSettings> usable_pools(const Draft& draft, bool required, Remarks& remarks);

}  // namespace sluice::config
