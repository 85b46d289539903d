#pragma once

#include <memory>

#include "base/log.h"
#include "net/io/loop.h"
#include "net/pool/session.h"
#include "net/protocols/common/dialect.h"
#include "settings/pool.h"

namespace sluice {

// A session in messages of JSON over a stream. Whatever is due must come within `timeout`. The kind and the
// memory must outlive it.
std::unique_ptr<Session> open_stream_session(Loop& loop, const PoolSettings& pool, const DialectKind& kind,
                                             PoolMemory& memory, Seconds timeout, Log log,
                                             SessionEvents events);

}  // namespace sluice
