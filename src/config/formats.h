#pragma once

#include <fmt/format.h>

#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/text.h"
#include "config/refusal.h"
#include "crypto/coin.h"
#include "settings/gpu.h"
#include "settings/hours.h"
#include "settings/pool.h"
#include "settings/profit.h"

// The formats of settings' values. Each has `read`, which converts a Json or throws UsageError, and `write`,
// which converts back. A format with `range` states its range in the help.
namespace sluice::config {

// The value of a whole number that is written 64, 64.0 or "64".
std::optional<std::uint64_t> whole_of(const Json& value);

struct Whole {
  std::uint64_t min;
  std::uint64_t max;

  std::string range() const { return fmt::format("{} to {}", min, max); }
  std::uint64_t read(const Json& value) const;
  static Json write(std::uint64_t number) { return number; }
};

// From -limit to +limit.
struct Signed {
  std::int32_t limit;

  std::string range() const { return fmt::format("-{0} to {0}", limit); }
  std::int32_t read(const Json& value) const;
  static Json write(std::int32_t number) { return Json(number); }
};

// Watts, or a percentage such as "75%".
struct Power {
  static PowerLimit read(const Json& value);
  static Json write(const PowerLimit& limit);
};

// "22:00-07:00", or several such with commas.
struct HoursOfDay {
  static std::optional<Hours> read(const Json& value);
  static Json write(const Hours& hours) { return Json(hours.text()); }
};

struct OneOf {
  std::vector<std::uint64_t> choices;

  std::string range() const;
  std::uint64_t read(const Json& value) const;
  static Json write(std::uint64_t number) { return Whole::write(number); }
};

// In seconds, with fractions.
struct Duration {
  double min;
  double max;

  std::string range() const { return fmt::format("{} to {}", min, max); }
  Seconds read(const Json& value) const;
  static Json write(Seconds duration) { return Json(duration.count()); }
};

// Of money, in any currency.
struct Amount {
  static constexpr double max = 1e9;
  double min;

  double read(const Json& value) const;
  static Json write(double amount) { return Json(amount); }
};

// In whole milliseconds.
struct Milliseconds : Whole {
  Seconds read(const Json& value) const { return std::chrono::milliseconds(Whole::read(value)); }
  static Json write(Seconds duration) { return Json(std::round(duration.count() * 1000)); }
};

struct Switch {
  static bool read(const Json& value);
  static Json write(bool on) { return Json(on); }
};

// A boolean that is written as one of two words.
struct Either {
  std::string_view off;
  std::string_view on;

  bool read(const Json& value) const;
  Json write(bool is_on) const { return Json(is_on ? on : off); }
};

// Nothing, unless the value is true or false.
std::optional<bool> truth_of(const Json& value);

// A numeric format that also takes false for 0, and true for `when_true`.
template <class Format>
struct OrSwitch : Format {
  double when_true;

  auto read(const Json& value) const {
    const auto on = truth_of(value);
    return Format::read(on ? Json(*on ? when_true : 0) : value);
  }
};

// Text exactly as it was written. Digits need no quotes.
struct Text {
  static std::string read(const Json& value);
  static Json write(const std::string& text) { return Json(text); }
};

// Text without the blanks that pasting leaves around it. If nothing remains, the setting is unset.
struct Name {
  static std::optional<std::string> read(const Json& value);
  static Json write(const std::string& text) { return Json(text); }
};

// As Name, where a leading ~ stands for the home folder.
struct Path : Name {
  static std::optional<std::string> read(const Json& value);
};

// What --dry-run shows on a terminal in place of a password or a token.
inline constexpr std::string_view masked = "***";

struct Password : Text {
  static std::string read(const Json& value);
};

// As Name, but an empty token stays set, so that it can be refused.
struct Token : Name {
  static std::string read(const Json& value);
};

// As Name, but without invisible characters, and empty in place of unset.
struct Wallet : Name {
  static std::string read(const Json& value);
};

// As Name, with {host} standing for the machine's name.
struct RigName : Name {
  static std::optional<std::string> read(const Json& value);
};

// Two coins or algorithms with a + between them, in either order.
struct PairName {
  static bool is_meant_by(const Json& value) { return value.scalar().find('+') != std::string::npos; }
  static const Algorithm* read(const Json& value);
};

// A coin's name stands for its algorithm. It may be a pair.
struct AlgorithmName {
  static const Algorithm* read(const Json& value);
  static Json write(const Algorithm* algorithm) { return algorithm ? Json(algorithm->name) : Json(); }
};

struct CoinName {
  static const Coin* read(const Json& value);
  static Json write(const Coin* coin) { return coin ? Json(coin->ticker) : Json(); }
};

// A SHA-256 in hex, in hex with colons, or in base64.
struct Pin {
  static std::optional<Hash> read(const Json& value);
  static Json write(const Hash& pin) { return Json(to_hex(pin)); }
};

// HOST:PORT, or a port on 127.0.0.1.
struct Proxy {
  static std::optional<Endpoint> read(const Json& value);
  static Json write(const Endpoint& address) { return Json(address.text()); }
};

// What the URL of a pool or a node says. An empty one gives an empty host.
struct Url {
  Endpoint address;
  bool is_tls = false;
  bool is_node = false;
  bool asks_for_extranonces = false;
  std::optional<std::string> dialect;
  std::optional<std::string> node_login;  // "user:password"

  static Url read(const Json& value);
  static Json write(const PoolSettings& pool);
};

// One source of prices, or a list of them. Each is a file, an HTTP or HTTPS URL, or "whattomine".
struct PriceSources {
  static std::vector<PriceSource> read(const Json& value);
  static Json write(const std::vector<PriceSource>& sources);
};

// An index, a PCI address, "all", or a place such as "AMD/0" or "nvidia:0".
struct Device {
  static DeviceRef read(const Json& value);
  static Json write(const DeviceRef& device);
};

// A list, or a text with commas, of devices and ranges such as 0-3.
struct DeviceList {
  static std::vector<DeviceRef> read(const Json& value);
  static Json write(const std::vector<DeviceRef>& devices);
};

// Refuses an algorithm that is not the coin's. Either may be null.
void check_agreement(const Json& algorithm, const Json& coin);

// A Chooser, such as a pool, has the members `algorithm` and `coin`. These functions keep the two in
// agreement.
template <class Chooser>
void choose_algorithm(Chooser& chooser, const Algorithm* algorithm) {
  chooser.algorithm = algorithm;
  if (chooser.coin && !(algorithm && chooser.coin->is_mined_with(*algorithm))) chooser.coin = nullptr;
}

template <class Chooser>
void choose_coin(Chooser& chooser, const Coin* coin) {
  if (!coin) return;
  chooser.coin = coin;
  if (!chooser.algorithm || !coin->is_mined_with(*chooser.algorithm)) chooser.algorithm = &coin->algorithm();
}

// "--coin XEL+QTC" names the pair's algorithm.
template <class Chooser>
void choose_coin(Chooser& chooser, const Json& name) {
  if (PairName::is_meant_by(name)) return choose_algorithm(chooser, PairName::read(name));
  choose_coin(chooser, CoinName::read(name));
}

// "-a RVN" names the coin too.
template <class Chooser>
void choose_algorithm(Chooser& chooser, const Json& name) {
  choose_algorithm(chooser, AlgorithmName::read(name));
  if (!chooser.coin) choose_coin(chooser, find_coin(name.scalar()));
}

}  // namespace sluice::config
