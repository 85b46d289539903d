// Solo mining against monerod and its forks.
#pragma once

#include "net/protocols/common/node_dialect.h"

namespace sluice {

NodeKind cryptonote_node();

}  // namespace sluice
