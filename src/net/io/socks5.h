#pragma once

#include <memory>
#include "base/endpoint.h"
#include "net/io/loop.h"
#include "net/io/stream.h"

namespace sluice {

// A name goes to the proxy unresolved, as Tor needs.
std::unique_ptr<Stream> connect_socks5(Loop& loop, const Endpoint& proxy, const Endpoint& target,
                                       Seconds timeout, StreamEvents events);

}  // namespace sluice
