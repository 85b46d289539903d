#pragma once

#include <uv.h>

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/bytes.h"
#include "base/endpoint.h"
#include "net/io/loop.h"

namespace sluice {

struct LookupResult {
  std::vector<sockaddr_storage> addresses;
  std::string error;  // Set if there is no address.
};

// A DNS lookup. Destroying it abandons the lookup, and never waits.
class Lookup {
 public:
  // `on_done` must destroy the lookup.
  Lookup(Loop& loop, const Endpoint& endpoint, Seconds timeout,
         const std::function<void(const LookupResult&)>& on_done);
  ~Lookup();

 private:
  struct Receiver;

  Timer deadline_;
  Mailbox mailbox_;
  std::shared_ptr<Receiver> receiver_;
};

std::string numeric_address(const sockaddr_storage& address);
// The 4 or 16 bytes of an IP address. Empty for a host name.
Bytes address_bytes(const std::string& host);
bool is_loopback(const std::string& host);

}  // namespace sluice
