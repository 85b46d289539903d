#include "net/io/dial.h"

#include "net/io/socks5.h"
#include "net/io/tcp.h"
#include "net/io/tls.h"

namespace sluice {

std::unique_ptr<Stream> dial(Loop& loop, const PoolSettings& pool, Seconds timeout, StreamEvents events) {
  const Dialer tcp = [&](StreamEvents its) {
    return connect_tcp(loop, pool.socks5.value_or(pool.address), timeout, std::move(its));
  };
  const Dialer plain = [&](StreamEvents its) {
    return pool.socks5 ? connect_socks5(loop, pool.address, timeout, tcp, std::move(its))
                       : tcp(std::move(its));
  };
  if (!pool.tls.is_on()) return plain(std::move(events));
  return connect_tls(loop, pool.address.host, pool.tls, timeout, plain, std::move(events));
}

}  // namespace sluice
