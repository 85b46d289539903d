#pragma once

#include <memory>

#include "base/log.h"
#include "net/io/loop.h"
#include "net/pool/session.h"
#include "settings/pool.h"

namespace sluice {

// Solo mining: a session that polls a node over HTTP, and whose shares are whole blocks. Each reply must
// come within `timeout`.
std::unique_ptr<Session> open_node_session(Loop& loop, const PoolSettings& node, Seconds timeout, Log log,
                                           SessionEvents events);

}  // namespace sluice
