#pragma once

#include <memory>
#include <string>

#include "base/endpoint.h"
#include "net/io/loop.h"
#include "net/io/stream.h"

namespace sluice {

// False for a build without the library wslay.
bool has_websockets();

// A stream of messages: each write is one text message, and so is each on_data. A ping is answered, and
// passed on as an empty message. The path must need no escapes.
std::unique_ptr<Stream> frame_websocket(Loop& loop, const Endpoint& server, const std::string& path,
                                        Seconds timeout, const Dialer& dial, StreamEvents events);

}  // namespace sluice
