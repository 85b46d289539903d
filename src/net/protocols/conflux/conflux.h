// Conflux's pools and its node. The subscription is the login.
#pragma once

#include "net/protocols/common/dialect.h"

namespace sluice {

DialectKind conflux_dialect();
std::unique_ptr<DemoDialect> make_conflux_demo(const Algorithm& algorithm);

}  // namespace sluice
