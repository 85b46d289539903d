#pragma once

#include <memory>
#include "net/io/loop.h"
#include "net/io/stream.h"
#include "settings/pool.h"

namespace sluice {

// TCP, through the pool's proxy and with its TLS if it has them. Each step may take `timeout`.
std::unique_ptr<Stream> dial(Loop& loop, const PoolSettings& pool, Seconds timeout, StreamEvents events);

}  // namespace sluice
