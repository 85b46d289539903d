#pragma once

#include <memory>
#include "base/endpoint.h"
#include "net/io/loop.h"
#include "net/io/stream.h"

namespace sluice {

// `dial` reaches the proxy. A name goes to it unresolved, as Tor needs.
std::unique_ptr<Stream> connect_socks5(Loop& loop, const Endpoint& target, Seconds timeout,
                                       const Dialer& dial, StreamEvents events);

}  // namespace sluice
