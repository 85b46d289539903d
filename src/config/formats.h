#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/text.h"
#include "config/value.h"
#include "settings/gpu.h"
#include "settings/hours.h"
#include "settings/pool.h"

// The kinds of value that settings have. Each reads a Value or refuses it, and writes it back. Those with
// a range state it for the help.
namespace sluice::config {

// Written 64, 64.0 or "64".
std::optional<std::uint64_t> whole_of(const Value& value);

struct Whole {
  std::uint64_t min;
  std::uint64_t max;

  std::string range() const;
  std::uint64_t read(const Value& value) const;
  static Value write(std::uint64_t number) { return Value::number(static_cast<double>(number)); }
};

// From -limit to +limit.
struct Signed {
  std::int32_t limit;

  std::string range() const;
  std::int32_t read(const Value& value) const;
  static Value write(std::int32_t number) { return Value::number(number); }
};

// Watts, or a percentage such as "75%".
struct Power {
  static PowerLimit read(const Value& value);
  static Value write(const PowerLimit& limit);
};

// "22:00-07:00", or several such with commas.
struct HoursOfDay {
  static std::optional<Hours> read(const Value& value);
  static Value write(const Hours& hours) { return Value::string(hours.text()); }
};

struct OneOf {
  std::vector<std::uint64_t> choices;

  std::string range() const;
  std::uint64_t read(const Value& value) const;
  static Value write(std::uint64_t number) { return Whole::write(number); }
};

// In seconds, with fractions.
struct Duration {
  double min;
  double max;

  std::string range() const;
  Seconds read(const Value& value) const;
  static Value write(Seconds duration) { return Value::number(duration.count()); }
};

// In whole milliseconds.
struct Milliseconds : Whole {
  Seconds read(const Value& value) const;
  static Value write(Seconds duration);
};

struct Switch {
  static bool read(const Value& value);
  static Value write(bool on) { return Value::boolean(on); }
};

// A switch that is written as one of two words.
struct Either {
  std::string_view off;
  std::string_view on;

  bool read(const Value& value) const;
  Value write(bool is_on) const { return Value::string(is_on ? on : off); }
};

// Nothing, unless the value is true or false.
std::optional<bool> truth_of(const Value& value);

// A numeric format that also takes false for 0, and true for `when_true`.
template <class Format>
struct OrSwitch : Format {
  double when_true;

  auto read(const Value& value) const {
    const auto on = truth_of(value);
    return Format::read(on ? Value::number(*on ? when_true : 0) : value);
  }
};

// Exactly as written. Digits need no quotes.
struct Text {
  static std::string read(const Value& value);
  static Value write(const std::string& text) { return Value::string(text); }
};

// Without the blanks that pasting leaves around it. If nothing remains, it is unset.
struct Name {
  static std::optional<std::string> read(const Value& value);
  static Value write(const std::string& text) { return Value::string(text); }
};

// As Name, but empty where that is unset.
struct Wallet : Name {
  static std::string read(const Value& value) { return Name::read(value).value_or(""); }
};

// As Name, with {host} standing for the machine's name.
struct RigName : Name {
  static std::optional<std::string> read(const Value& value);
};

struct AlgorithmName {
  static const Algorithm* read(const Value& value);
  static Value write(const Algorithm* algorithm);
};

struct Coin {
  static const Algorithm* read(const Value& value);
};

// A SHA-256 in hex, in hex with colons, or in base64.
struct Pin {
  static std::optional<Hash> read(const Value& value);
  static Value write(const Hash& pin) { return Value::string(to_hex(pin)); }
};

// HOST:PORT, or a port on 127.0.0.1.
struct Proxy {
  static std::optional<Endpoint> read(const Value& value);
  static Value write(const Endpoint& address) { return Value::string(address.text()); }
};

// A pool's URL. An empty one gives an empty host.
struct Url {
  static Endpoint read(const Value& value);
  static bool has_daemon_scheme(const Value& value);
  static bool has_tls_scheme(const Value& value);
  static bool asks_for_extranonces(const Value& value);
  static Value write(const Endpoint& address) { return Value::string(address.text()); }
};

// An index, a PCI address, "all", or a place such as "AMD/0" or "nvidia:0".
struct Device {
  static DeviceRef read(const Value& value);
  static Value write(const DeviceRef& device);
};

// A list, or a text with commas, of devices and ranges such as 0-3.
struct DeviceList {
  static std::vector<DeviceRef> read(const Value& value);
  static Value write(const std::vector<DeviceRef>& devices);
};

}  // namespace sluice::config
