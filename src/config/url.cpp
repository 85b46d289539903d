#include <fmt/format.h>
#include <uv.h>

#include "base/text.h"
#include "config/formats.h"

namespace sluice::config {
namespace {

constexpr std::uint16_t default_port = 3333;
constexpr std::string_view url_form = "HOST:PORT, such as pool.example:3333 or [::1]:3333";

bool is_tls(std::string_view scheme) {
  return scheme == "stratum+ssl" || scheme == "stratum+tls" || scheme == "ssl" || scheme == "tls";
}

std::string_view without_scheme(std::string_view url, const Value& value) {
  const auto end = url.find("://");
  if (end == std::string_view::npos) return url;
  const std::string scheme = lower_case(url.substr(0, end));
  if (!is_tls(scheme) && scheme != "stratum+tcp" && scheme != "stratum" && scheme != "tcp" &&
      scheme != "daemon+http") {
    value.refuse(fmt::format(
        "the scheme {} is not supported; use stratum+tcp:// or stratum+ssl://HOST:PORT for a pool, "
        "or daemon+http://HOST:PORT for a node",
        in_quotes(scheme)));
  }
  return url.substr(end + 3);
}

bool is_host_name(std::string_view host) {
  const bool plain =
      lower_case(host).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789.-_") == std::string::npos;
  return plain && !host.empty() && host.size() <= 253 && host.front() != '-' && host.front() != '.';
}

bool is_ipv6_literal(std::string_view host) {
  if (!host.starts_with('[') || !host.ends_with(']')) return false;
  const std::string address(host.substr(1, host.find_first_of("%]") - 1));
  in6_addr parsed{};
  return uv_inet_pton(AF_INET6, address.c_str(), &parsed) == 0;
}

}  // namespace

bool Url::has_daemon_scheme(const Value& value) {
  return lower_case(trim(value.text)).starts_with("daemon+");
}

bool Url::has_tls_scheme(const Value& value) {
  const std::string url = lower_case(trim(value.text));
  return is_tls(url.substr(0, url.find("://")));
}

bool Url::asks_for_extranonces(const Value& value) {
  return trim(value.text).ends_with("#xnsub");
}

Endpoint Url::read(const Value& value) {
  const auto url = Name::read(value);
  if (!url) return {};
  // Not quoted back, since it may hold a password.
  if (url->find('@') != std::string::npos) value.refuse("give the user and the password apart from the URL");

  std::string_view host = without_scheme(*url, value);
  if (asks_for_extranonces(value)) host = host.substr(0, host.rfind('#'));
  if (host.ends_with('/')) host.remove_suffix(1);
  std::optional<std::uint64_t> port = default_port;
  if (const auto colon = host.rfind(':'); colon != std::string_view::npos && !host.ends_with(']')) {
    port = parse_whole(host.substr(colon + 1));
    host = host.substr(0, colon);
  }

  if (is_ipv6_literal(host)) {
    host = host.substr(1, host.size() - 2);
  } else if (!is_host_name(host) || parse_whole(host)) {
    value.expected(url_form);
  }
  if (!port || *port == 0 || *port > UINT16_MAX) value.expected("HOST:PORT with a port from 1 to 65535");
  return {std::string(host), static_cast<std::uint16_t>(*port)};
}

std::optional<Endpoint> Proxy::read(const Value& value) {
  if (!Name::read(value)) return std::nullopt;
  Value address = value;
  address.kind = Value::Kind::text;
  address.text = trim(value.text);
  if (whole_of(value)) address.text = "127.0.0.1:" + address.text;
  for (const std::string_view scheme : {"socks5://", "socks5h://"}) {
    if (lower_case(address.text).starts_with(scheme)) address.text.erase(0, scheme.size());
  }
  if (address.text.find_first_of("/@") != std::string::npos || address.text.find(':') == std::string::npos ||
      address.text.ends_with(']')) {
    value.refuse("expected the HOST:PORT of a SOCKS5 proxy that needs no password");
  }
  return Url::read(address);
}

}  // namespace sluice::config
