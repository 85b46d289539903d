// Karlsen's pools and its bridge to a node, which speak Kaspa's Stratum.
#pragma once

#include "net/protocols/common/dialect.h"

namespace sluice {

constexpr double karlsen_hashes_per_difficulty = 0x1p32;

DialectKind karlsen_dialect();
std::unique_ptr<DemoDialect> make_karlsen_demo(const Algorithm& algorithm);

}  // namespace sluice
