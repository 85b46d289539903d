#pragma once

#include "net/protocols/common/demo_dialect.h"

namespace sluice {

std::unique_ptr<DemoDialect> make_webchain_demo(const Algorithm& algorithm);

}  // namespace sluice
