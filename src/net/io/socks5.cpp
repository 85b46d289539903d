#include <fmt/format.h>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include "net/io/layer.h"
#include "net/io/lookup.h"
#include "net/io/socket.h"

namespace sluice {
namespace {

enum AddressType : std::uint8_t { ipv4 = 1, domain = 3, ipv6 = 4 };

std::string connect_request(const Endpoint& target) {
  const Bytes address = address_bytes(target.host);
  std::string request{5, 1, 0,
                      static_cast<char>(address.empty()       ? domain
                                        : address.size() == 4 ? ipv4
                                                              : ipv6)};
  if (address.empty()) request += static_cast<char>(target.host.size()) + target.host;
  request.append(address.begin(), address.end());
  return request + static_cast<char>(target.port >> 8) + static_cast<char>(target.port);
}

std::string describe_refusal(std::uint8_t code) {
  constexpr std::array reasons{"",
                               "the proxy reports a general failure",
                               "the proxy's rules forbid this connection",
                               "the network is unreachable",
                               "the host is unreachable",
                               "the pool refuses the connection",
                               "the connection timed out"};
  return code < reasons.size() ? reasons[code] : fmt::format("it refuses with code {}", code);
}

// RFC 1928, without authentication.
class Socks5Stream final : public Layer {
 public:
  Socks5Stream(Loop& loop, const Endpoint& proxy, Endpoint target, Seconds timeout, StreamEvents events)
      : Layer(
            loop, timeout,
            [&](StreamEvents its) { return connect_tcp(loop, proxy, timeout, std::move(its)); },
            std::move(events)),
        proxy_(proxy.text()),
        target_(std::move(target)) {}

  void write(std::string bytes) override { send(std::move(bytes)); }

 private:
  void begin() override { send({5, 1, 0}); }
  std::string explain(const std::string& reason) const override {
    return is_open() ? reason : fmt::format("SOCKS5 proxy {}: {}", proxy_, reason);
  }

  // The two replies are read as one: a method in two bytes, then the answer to the request.
  void receive(std::string_view bytes) override {
    if (is_open()) return static_cast<void>(deliver(bytes));
    const bool had_method = replies_.size() >= 2;
    replies_ += bytes;
    const ByteView reply = bytes_of(replies_);
    if (reply[0] != 5 || (reply.size() > 2 && reply[2] != 5)) return fail("it does not speak SOCKS5");
    if (reply.size() < 2) return;
    if (reply[1] != 0) return fail("it wants a password, which sluice cannot give");
    if (!had_method) send(connect_request(target_));
    if (reply.size() > 3 && reply[3] != 0) return fail(describe_refusal(reply[3]));
    if (reply.size() < 7) return;
    if (reply[5] != ipv4 && reply[5] != ipv6 && reply[5] != domain)
      return fail(fmt::format("its reply has the unknown address type {}", reply[5]));
    const std::size_t end = 8U + (reply[5] == ipv4 ? 4U : reply[5] == ipv6 ? 16U : 1U + reply[6]);
    if (reply.size() < end) return;
    const std::string rest = replies_.substr(end);
    if (open() && !rest.empty()) deliver(rest);
  }

  std::string proxy_;
  Endpoint target_;
  std::string replies_;
};

}  // namespace

std::unique_ptr<Stream> connect_socks5(Loop& loop, const Endpoint& proxy, const Endpoint& target,
                                       Seconds timeout, StreamEvents events) {
  return std::make_unique<Socks5Stream>(loop, proxy, target, timeout, std::move(events));
}

}  // namespace sluice
