// Quantus pools.
#pragma once

#include "net/protocols/common/dialect.h"

namespace sluice {

DialectKind quantus_dialect();
std::unique_ptr<DemoDialect> make_quantus_demo(const Algorithm& algorithm);

}  // namespace sluice
