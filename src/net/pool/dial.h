#pragma once

#include <memory>
#include <optional>

#include "net/io/certificate.h"
#include "net/io/loop.h"
#include "net/io/stream.h"
#include "net/protocols/common/dialect.h"
#include "settings/pool.h"

namespace sluice {

// Nothing, if the pool has no TLS.
std::optional<TlsTrust> trust_of(const PoolSettings& pool);

// A stream of whole messages: over TCP, through the pool's proxy and with its TLS if it has them. Each step
// may take `timeout`.
std::unique_ptr<Stream> dial(Loop& loop, const PoolSettings& pool, const DialectKind& kind, Seconds timeout,
                             StreamEvents events);

}  // namespace sluice
