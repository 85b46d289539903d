#pragma once

#include <memory>
#include "net/protocols/common/demo_dialect.h"

namespace sluice {

std::unique_ptr<DemoDialect> make_kawpow_demo(const Algorithm& algorithm);
std::unique_ptr<DemoDialect> make_ethereum_stratum_demo(const Algorithm& algorithm);
std::unique_ptr<DemoDialect> make_eth_proxy_demo(const Algorithm& algorithm);

}  // namespace sluice
