#include "net/io/lookup.h"

#include <array>
#include <cstring>
#include <mutex>
#include <system_error>
#include <thread>

#include "base/text.h"

namespace sluice {
namespace {

LookupResult resolve(const Endpoint& endpoint, int flags) {
  addrinfo hints{};
  hints.ai_flags = flags | AI_NUMERICSERV;
  hints.ai_socktype = SOCK_STREAM;
  addrinfo* list = nullptr;
  const int status = getaddrinfo(endpoint.host.c_str(), std::to_string(endpoint.port).c_str(), &hints, &list);
  if (status != 0) return {.error = std::string("the name was not found: ") + gai_strerror(status)};

  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(list, freeaddrinfo);
  LookupResult result;
  for (const addrinfo* entry = list; entry != nullptr; entry = entry->ai_next) {
    std::memcpy(&result.addresses.emplace_back(), entry->ai_addr, entry->ai_addrlen);
  }
  return result;
}

}  // namespace

struct Lookup::Receiver {
  std::mutex mutex;
  Mailbox* mailbox = nullptr;  // Null once nobody waits for the result.
};

Lookup::Lookup(Loop& loop, const Endpoint& endpoint, Seconds timeout,
               const std::function<void(const LookupResult&)>& on_done)
    : deadline_(loop), mailbox_(loop), receiver_(std::make_shared<Receiver>()) {
  receiver_->mailbox = &mailbox_;
  deadline_.once(timeout, [on_done, timeout] {
    on_done({.error = "the DNS lookup timed out after " + format_duration(timeout)});
  });
  const auto deliver = [to = receiver_, on_done](const LookupResult& result) {
    const std::scoped_lock lock(to->mutex);
    if (to->mailbox != nullptr) to->mailbox->post([on_done, result] { on_done(result); });
  };

  if (const LookupResult literal = resolve(endpoint, AI_NUMERICHOST); !literal.addresses.empty()) {
    deliver(literal);
    return;
  }
  // getaddrinfo can block for minutes, and libuv's thread pool would wait for it at exit.
  try {
    std::thread([endpoint, deliver] { deliver(resolve(endpoint, 0)); }).detach();
  } catch (const std::system_error& error) {
    deliver({.error = error.what()});
  }
}

Lookup::~Lookup() {
  const std::scoped_lock lock(receiver_->mutex);
  receiver_->mailbox = nullptr;
}

std::string numeric_address(const sockaddr_storage& address) {
  std::array<char, INET6_ADDRSTRLEN> text{};
  uv_ip_name(reinterpret_cast<const sockaddr*>(&address), text.data(), text.size());
  return text.data();
}

Bytes address_bytes(const std::string& host) {
  Bytes bytes(16);
  if (uv_inet_pton(AF_INET6, host.c_str(), bytes.data()) == 0) return bytes;
  bytes.resize(uv_inet_pton(AF_INET, host.c_str(), bytes.data()) == 0 ? 4 : 0);
  return bytes;
}

bool is_loopback(const std::string& host) {
  const Bytes address = address_bytes(host);
  return host == "localhost" || (address.size() == 4 && address.front() == 127) ||
         address == address_bytes("::1");
}

}  // namespace sluice
