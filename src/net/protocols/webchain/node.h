// Solo mining against a Webchain or MintMe node.
#pragma once

#include "net/protocols/common/node_dialect.h"

namespace sluice {

NodeKind webchain_node();

}  // namespace sluice
