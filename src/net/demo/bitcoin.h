#pragma once

#include "net/demo/demo_dialect.h"

namespace sluice {

std::unique_ptr<DemoDialect> make_bitcoin_demo(const Algorithm& algorithm);

}  // namespace sluice
