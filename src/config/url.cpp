#include <fmt/format.h>
#include <uv.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "config/formats.h"
#include "config/wallets.h"

namespace sluice::config {
namespace {

constexpr std::uint16_t pool_port = 3333;
constexpr std::string_view url_form = "HOST:PORT, such as pool.example:3333 or [::1]:3333";

// A scheme is a protocol, a transport, or both with a plus between them.
struct SchemePart {
  std::string_view name;
  bool is_tls = false;
  bool is_node = false;
  std::string_view dialect;
};

constexpr auto scheme_parts = std::to_array<SchemePart>({
    {"stratum"},
    {"solo"},  // As in Rigel. The transport says whether it is a node's Stratum port or its RPC.
    {"stratum1", false, false, "eth-proxy"},
    {"ethproxy", false, false, "eth-proxy"},
    {"stratum2", false, false, "ethereum-stratum"},
    {"ethstratum", false, false, "ethereum-stratum"},
    {"nicehash", false, false, "ethereum-stratum"},
    {"stratums", true},
    {"tcp"},
    {"ssl", true},
    {"tls", true},
    {"tls12", true},
    {"daemon", false, true},
    {"http", false, true},
    {"https", true, true},
    {"ws", false, true},
    {"wss", true, true},
});

void read_scheme(std::string_view scheme, const Json& value, Url& url) {
  const std::string lower = lower_case(scheme);
  for (const std::string_view name : split(lower, '+')) {
    const auto part = std::ranges::find(scheme_parts, name, &SchemePart::name);
    if (part == scheme_parts.end()) {
      refuse(value,
             fmt::format("the scheme {} is not supported; use stratum+tcp:// or stratum+ssl://HOST:PORT "
                         "for a pool, or http://HOST:PORT for a node",
                         in_quotes(scheme)));
    }
    url.is_tls |= part->is_tls;
    url.is_node |= part->is_node;
    if (!part->dialect.empty()) url.dialect = part->dialect;
  }
}

std::string percent_decoded(std::string_view text) {
  std::string plain;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = text[i] == '%' ? from_hex(text.substr(i + 1, 2)).value_or(Bytes()) : Bytes();
    plain += byte.empty() ? text[i] : static_cast<char>(byte[0]);
    i += 2 * byte.size();
  }
  return plain;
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

std::optional<Endpoint> parse_endpoint(std::string_view host, std::uint16_t default_port) {
  if (host.ends_with('/')) host.remove_suffix(1);
  std::uint64_t port = default_port;
  if (const auto colon = host.rfind(':'); colon != std::string_view::npos && !host.ends_with(']')) {
    port = parse_whole(host.substr(colon + 1)).value_or(0);
    host = host.substr(0, colon);
  }
  if (is_ipv6_literal(host)) {
    host = host.substr(1, host.size() - 2);
  } else if (!is_host_name(host) || parse_whole(host)) {
    return std::nullopt;
  }
  if (port == 0 || port > UINT16_MAX) return std::nullopt;
  return Endpoint{std::string(host), static_cast<std::uint16_t>(port)};
}

PriceSource read_price_source(const Json& value) {
  const std::string text = Name::read(value).value_or("");
  const std::string lower = lower_case(text);
  if (text.empty()) expected(value, "a file, a URL or \"whattomine\"");
  // The site's limit on requests is not known, so it is asked rarely.
  if (lower == "whattomine")
    return {lower, Endpoint{"whattomine.com", 443}, true, {"/coins.json", "/coins/1.json"}, Seconds{300}};
  const std::size_t scheme_end = text.find("://");
  if (scheme_end == std::string::npos) return {.text = text, .paths = {Path::read(value).value()}};

  const bool is_tls = lower.starts_with("https://");
  const std::string rest = text.substr(0, text.find('#')).substr(scheme_end + 3);
  const std::size_t host_end = std::min(rest.find_first_of("/?"), rest.size());
  const auto server = parse_endpoint(rest.substr(0, host_end), is_tls ? 443 : 80);
  const std::string path = rest.substr(host_end);
  // It is not quoted back, since it may hold a key.
  if (!server || (!is_tls && !lower.starts_with("http://")) || printable(path) != path ||
      path.find(' ') != std::string::npos)
    refuse(value, "expected a URL such as https://prices.example/coins.json, with no login and no spaces");
  if (path.ends_with(masked)) refuse(value, "this URL was masked on a terminal; put its real query back");
  return {text, server, is_tls, {path.starts_with('/') ? path : '/' + path}};
}

}  // namespace

std::vector<PriceSource> PriceSources::read(const Json& value) {
  if (!value.is_array()) return {read_price_source(value)};
  std::vector<PriceSource> sources;
  for (const Json& item : value.items()) sources.push_back(read_price_source(item));
  return sources;
}

Json PriceSources::write(const std::vector<PriceSource>& sources) {
  Json list;
  for (const PriceSource& source : sources) list.push(source.text);
  return list;
}

Url Url::read(const Json& value) {
  const auto text = Name::read(value);
  if (!text) return {};
  Url url;
  std::string_view rest = *text;
  if (const auto end = rest.find("://"); end != std::string_view::npos) {
    read_scheme(rest.substr(0, end), value, url);
    rest.remove_prefix(end + 3);
  }
  if (const auto at = rest.rfind('@'); at != std::string_view::npos) {
    if (!url.is_node) refuse(value, "give the user and the password apart from the URL");
    url.node_login = Text::read(value.with_text(percent_decoded(rest.substr(0, at))));
    Password::read(value.with_text(split(*url.node_login, ':').back()));
    rest.remove_prefix(at + 1);
  }
  if (looks_like_wallet(rest))
    refuse(value,
           "this looks like a wallet, not a pool's HOST:PORT; the pool goes with -o, the wallet with -u");
  url.asks_for_extranonces = rest.ends_with("#xnsub");
  if (url.asks_for_extranonces) rest = rest.substr(0, rest.rfind('#'));

  const bool is_web = url.is_node && !lower_case(*text).starts_with("daemon");
  const auto address = parse_endpoint(rest, !is_web ? pool_port : url.is_tls ? 443 : 80);
  if (!address) expected(value, fmt::format("{}, with a port from 1 to 65535", url_form));
  url.address = *address;
  return url;
}

Json Url::write(const PoolSettings& pool) {
  if (!pool.node_login) return pool.address.text();
  std::string url = "http://";
  for (const char letter : *pool.node_login) url += letter == '%' ? "%25" : std::string(1, letter);
  return url + '@' + pool.address.text();
}

std::optional<Endpoint> Proxy::read(const Json& value) {
  std::string text = Name::read(value).value_or("");
  if (text.empty()) return std::nullopt;
  if (whole_of(value)) text = "127.0.0.1:" + text;
  for (const std::string_view scheme : {"socks5://", "socks5h://"}) {
    if (lower_case(text).starts_with(scheme)) text.erase(0, scheme.size());
  }
  auto address = parse_endpoint(text, 0);
  // Not quoted back, since it may hold a password.
  if (!address) refuse(value, "expected the HOST:PORT of a SOCKS5 proxy that needs no password");
  return address;
}

}  // namespace sluice::config
