// Solo mining against a Webchain or MintMe node.
#pragma once

#include "net/nodes/node_dialect.h"

namespace sluice {

NodeKind webchain_node();

}  // namespace sluice
