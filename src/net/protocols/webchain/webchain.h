// Webchain and MintMe pools and nodes.
#pragma once

#include "net/protocols/common/dialect.h"
#include "net/protocols/common/node_dialect.h"

namespace sluice {

DialectKind webchain_dialect();
std::unique_ptr<DemoDialect> make_webchain_demo(const Algorithm& algorithm);
NodeKind webchain_node();

}  // namespace sluice
