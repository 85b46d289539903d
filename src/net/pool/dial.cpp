#include "net/pool/dial.h"

#include <stdexcept>

#include "net/io/lines.h"
#include "net/io/socks5.h"
#include "net/io/tcp.h"
#include "net/io/tls.h"
#include "net/io/websocket.h"

namespace sluice {

std::optional<TlsTrust> trust_of(const PoolSettings& pool) {
  if (!pool.tls.is_on()) return std::nullopt;
  return TlsTrust{pool.tls.pin, pool.tls.needs_trust()};
}

std::unique_ptr<Stream> dial(Loop& loop, const PoolSettings& pool, const DialectKind& kind, Seconds timeout,
                             StreamEvents events) {
  const Dialer plain = [&](StreamEvents its) {
    return pool.socks5 ? connect_socks5(loop, *pool.socks5, pool.address, timeout, std::move(its))
                       : connect_tcp(loop, pool.address, timeout, std::move(its));
  };
  const Dialer bytes = [&](StreamEvents its) {
    const std::optional<TlsTrust> trust = trust_of(pool);
    return trust ? connect_tls(loop, pool.address.host, *trust, timeout, plain, std::move(its))
                 : plain(std::move(its));
  };
  switch (kind.framing) {
    case Framing::lines:
      return frame_lines(loop, timeout, bytes, std::move(events));
    case Framing::websocket:
      return frame_websocket(loop, pool.address, kind.websocket_path(pool), timeout, bytes,
                             std::move(events));
  }
  throw std::logic_error("unknown framing");
}

}  // namespace sluice
