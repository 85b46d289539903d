// The dialect of Webchain and MintMe pools, as docs/pools.md describes it.
#pragma once

#include "net/protocols/common/dialect.h"

namespace sluice {

DialectKind webchain_dialect();

}  // namespace sluice
