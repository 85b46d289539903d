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
  std::string error;  // If there are none.
};

// Finds the addresses of a name. Destroying it abandons the search, and never waits.
class Lookup {
 public:
  // `on_done` must destroy the lookup.
  Lookup(Loop& loop, const Endpoint& endpoint, Seconds timeout,
         const std::function<void(const LookupResult&)>& on_done);
  ~Lookup();

 private:
  struct ReturnAddress;

  Timer deadline_;
  Mailbox mailbox_;
  std::shared_ptr<ReturnAddress> return_address_;
};

std::string numeric_address(const sockaddr_storage& address);
// The 4 or 16 bytes of a literal address. Empty for a name.
Bytes address_bytes(const std::string& host);
bool is_loopback(const std::string& host);

}  // namespace sluice
