#include "config/formats.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>

#include <openssl/evp.h>
#include <uv.h>
#include "base/json.h"
#include "base/text.h"

namespace sluice::config {
namespace {

constexpr std::string_view randomx_refusal =
    "that is RandomX, which is made for CPUs, and which sluice does not mine";

// "7", "07:30" or "24:00".
std::optional<std::chrono::minutes> time_of_day(std::string_view text) {
  const auto parts = split(trim(text), ':');
  const auto hour = parse_whole(parts[0]).value_or(99);
  const auto minute = parts.size() == 1 ? 0 : parts[1].size() == 2 ? parse_whole(parts[1]).value_or(99) : 99;
  if (parts.size() > 2 || hour > 24 || minute > (hour == 24 ? 0U : 59U)) return std::nullopt;
  return std::chrono::minutes(hour * 60 + minute);
}

std::string short_host_name() {
  std::array<char, UV_MAXHOSTNAMESIZE> name{};
  std::size_t size = name.size();
  uv_os_gethostname(name.data(), &size);
  return std::string(split(name.data(), '.').front());
}

}  // namespace

std::optional<std::uint64_t> whole_of(const Value& value) {
  if (value.kind == Value::Kind::number) return Json::parse(value.text).unsigned_integer();
  return parse_whole(trim(value.text));
}

std::string Whole::range() const {
  return fmt::format("{} to {}", min, max);
}

std::uint64_t Whole::read(const Value& value) const {
  const auto number = whole_of(value);
  if (!number || *number < min || *number > max) value.expected("a whole number from " + range());
  return *number;
}

std::string Signed::range() const {
  return fmt::format("-{0} to {0}", limit);
}

std::int32_t Signed::read(const Value& value) const {
  const std::string_view text = trim(value.text);
  Value digits = value;
  digits.text = text.substr(text.starts_with('-') || text.starts_with('+') ? 1 : 0);
  const auto size = whole_of(digits);
  if (!size || *size > static_cast<std::uint64_t>(limit)) value.expected("a whole number from " + range());
  return (text.starts_with('-') ? -1 : 1) * static_cast<std::int32_t>(*size);
}

PowerLimit Power::read(const Value& value) {
  Value digits = value;
  digits.text = lower_case(trim(value.text));
  const bool is_percent = digits.text.ends_with('%');
  if (is_percent || digits.text.ends_with('w')) digits.text.pop_back();
  const std::uint64_t amount = whole_of(digits).value_or(0);
  if (amount == 0 || amount > (is_percent ? 200U : 2000U))
    value.expected("watts from 1 to 2000, or a part of the default limit such as \"75%\"");
  return {static_cast<std::uint32_t>(amount), is_percent};
}

Value Power::write(const PowerLimit& limit) {
  return limit.is_percent ? Value::string(fmt::format("{}%", limit.amount)) : Whole::write(limit.amount);
}

std::optional<Hours> HoursOfDay::read(const Value& value) {
  const auto text = Name::read(value);
  if (!text) return std::nullopt;
  Hours hours;
  for (const std::string_view span : split(*text, ',')) {
    const auto ends = split(span, '-');
    const auto start = time_of_day(ends.front());
    const auto end = time_of_day(ends.back());
    if (ends.size() != 2 || !start || !end || start == end)
      value.expected("two different times of a 24-hour day, as in 22:00-07:00");
    hours.spans.push_back({*start, *end});
  }
  return hours;
}

std::string OneOf::range() const {
  std::string list;
  for (const std::uint64_t choice : choices) {
    list += fmt::format("{}{}", list.empty() ? "" : choice == choices.back() ? " or " : ", ", choice);
  }
  return list;
}

std::uint64_t OneOf::read(const Value& value) const {
  const auto number = whole_of(value);
  if (!number || std::ranges::count(choices, *number) == 0) value.expected(range());
  return *number;
}

std::string Duration::range() const {
  return fmt::format("{} to {}", min, max);
}

Seconds Duration::read(const Value& value) const {
  const std::string text(trim(value.text));
  char* end = nullptr;
  const double seconds = std::strtod(text.c_str(), &end);
  const bool in_range = seconds >= min && seconds <= max;  // Not so for "nan".
  if (text.empty() || *end != '\0' || !in_range) value.expected("a number of seconds from " + range());
  return Seconds(seconds);
}

Seconds Milliseconds::read(const Value& value) const {
  return std::chrono::milliseconds(Whole::read(value));
}

Value Milliseconds::write(Seconds duration) {
  return Value::number(std::round(duration.count() * 1000));
}

std::optional<bool> truth_of(const Value& value) {
  const std::string word = lower_case(trim(value.text));
  if (word != "true" && word != "false") return std::nullopt;
  return word == "true";
}

bool Switch::read(const Value& value) {
  if (const auto on = truth_of(value)) return *on;
  if (value.text != "0" && value.text != "1") value.expected("true or false");
  return value.text == "1";
}

bool Either::read(const Value& value) const {
  const std::string word = lower_case(trim(value.text));
  if (word != off && word != on) value.expected(fmt::format("{} or {}", off, on));
  return word == on;
}

std::string Text::read(const Value& value) {
  if (value.kind != Value::Kind::text && value.kind != Value::Kind::number)
    value.expected("text in double quotes");
  if (printable(value.text, value.text.size()) != value.text) {
    value.refuse("holds a control character, or is not UTF-8; type it again");
  }
  return value.text;
}

std::optional<std::string> Name::read(const Value& value) {
  Value trimmed = value;
  trimmed.text = trim(value.text);
  std::string name = Text::read(trimmed);
  if (name.empty()) return std::nullopt;
  return name;
}

std::optional<std::string> RigName::read(const Value& value) {
  constexpr std::string_view mark = "{host}";
  std::optional<std::string> name = Name::read(value);
  if (const auto at = name ? name->find(mark) : std::string::npos; name && at != std::string::npos)
    name->replace(at, mark.size(), short_host_name());
  return name;
}

const Algorithm* AlgorithmName::read(const Value& value) {
  const auto name = Name::read(value);
  if (!name) return nullptr;
  if (const Algorithm* algorithm = find_algorithm(*name)) return algorithm;
  if (is_randomx(*name)) value.refuse(randomx_refusal);
  std::vector<std::string> names;
  for (const Algorithm& algorithm : algorithms()) names.emplace_back(algorithm.name);
  value.refuse(fmt::format("unknown algorithm {}; the choices are {}", in_quotes(*name), join(names)));
}

Value AlgorithmName::write(const Algorithm* algorithm) {
  return algorithm ? Value::string(algorithm->name) : Value();
}

const Algorithm* Coin::read(const Value& value) {
  const auto name = Name::read(value);
  if (!name) return nullptr;
  if (is_randomx(*name)) value.refuse(randomx_refusal);
  const Algorithm* const algorithm = algorithm_of_coin(*name);
  if (!algorithm) value.refuse(fmt::format("unknown coin {}; name its algorithm with -a", in_quotes(*name)));
  return algorithm;
}

std::optional<Hash> Pin::read(const Value& value) {
  std::optional<std::string> text = Name::read(value);
  if (!text) return std::nullopt;
  std::array<std::uint8_t, 33> decoded{};
  if (text->size() == 44 && text->find('=') == 43 &&
      EVP_DecodeBlock(decoded.data(), bytes_of(*text).data(), 44) == 33) {
    text = to_hex(ByteView(decoded).first(32));
  }
  text->erase(0, text->find('=') + 1);  // "sha256 Fingerprint=", as openssl prints it.
  std::erase(*text, ':');
  const auto pin = hash_from_hex(*text);
  if (!pin) value.expected("a certificate's SHA-256: 64 hex digits, with or without colons, or 44 of base64");
  return pin;
}

}  // namespace sluice::config
