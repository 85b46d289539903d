#pragma once

#include "config/tables.h"

// The lists "pools" and "gpus" of a file. Reading one replaces what an earlier file gave.
namespace sluice::config {

void read_pools(Draft& draft, const Value& list);
Value write_pools(const Draft& draft);

void read_gpus(Draft& draft, const Value& list);

// With the device flags folded in, so that the list alone has their effect.
Value write_gpus(const Draft& draft);

}  // namespace sluice::config
