#pragma once

#include <memory>

#include "base/log.h"
#include "net/io/loop.h"
#include "net/pool/session.h"
#include "settings/pool.h"

namespace sluice {

// A session in lines of JSON over a stream, in the pool's dialect. Whatever is due must come within
// `timeout`.
std::unique_ptr<Session> open_stream_session(Loop& loop, const PoolSettings& pool, Seconds timeout, Log log,
                                             SessionEvents events);

}  // namespace sluice
