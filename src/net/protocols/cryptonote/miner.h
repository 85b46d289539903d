// The dialect of CryptoNight pools, as docs/pools.md describes it.
#pragma once

#include "net/protocols/common/dialect.h"

namespace sluice {

DialectKind cryptonote_dialect();

}  // namespace sluice
