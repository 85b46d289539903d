#include "config/formats.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/evp.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>

#include "base/text.h"
#include "platform/folders.h"
#include "platform/machine.h"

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

// What comes along unseen when text is copied from a web page or a chat: a soft hyphen, spaces and joiners of
// no width, and marks of direction and of byte order.
constexpr auto widthless = std::to_array<std::string_view>(
    {"\u00ad", "\u200b", "\u200c", "\u200d", "\u200e", "\u200f", "\u202a", "\u202c", "\u2060", "\ufeff"});
constexpr auto odd_spaces =
    std::to_array<std::string_view>({"\u00a0", "\u2002", "\u2003", "\u2007", "\u2009", "\u202f", "\u3000"});
constexpr auto quotation_marks =
    std::to_array<std::string_view>({"\"", "'", "\u201c", "\u201d", "\u201e", "\u2018", "\u2019"});

std::string without_widthless(std::string text) {
  for (const std::string_view mark : widthless) {
    for (auto at = text.find(mark); at != std::string::npos; at = text.find(mark))
      text.erase(at, mark.size());
  }
  return text;
}

std::string_view without_padding(std::string_view text) {
  const auto strip = [&](const auto& marks) {
    for (const std::string_view mark : marks) {
      if (text.starts_with(mark)) text.remove_prefix(mark.size());
      if (text.ends_with(mark)) text.remove_suffix(mark.size());
    }
  };
  for (std::size_t before = text.size() + 1; text.size() < before; text = trim(text)) {
    before = text.size();
    strip(widthless);
    strip(odd_spaces);
  }
  return text;
}

const Algorithm* algorithm_or_coin(std::string_view name) {
  if (const Algorithm* algorithm = find_algorithm(name)) return algorithm;
  // Other miners mean the first, dead version of its hash by "karlsen".
  const Coin* const coin = find_coin(name);
  return coin && lower_case(name) != "karlsen" ? &coin->algorithm() : nullptr;
}

std::optional<double> number_between(double min, double max, const Json& value) {
  const std::string text(without_padding(value.scalar()));
  char* end = nullptr;
  const double number = std::strtod(text.c_str(), &end);
  const bool in_range = number >= min && number <= max;  // Not so for "nan".
  return !text.empty() && *end == '\0' && in_range ? std::optional(number) : std::nullopt;
}

}  // namespace

std::optional<std::uint64_t> whole_of(const Json& value) {
  if (value.number()) return value.unsigned_integer();
  return parse_whole(without_padding(value.scalar()));
}

std::uint64_t Whole::read(const Json& value) const {
  const auto number = whole_of(value);
  if (!number || *number < min || *number > max) expected(value, "a whole number from " + range());
  return *number;
}

std::int32_t Signed::read(const Json& value) const {
  const std::string_view text = without_padding(value.scalar());
  const auto size =
      whole_of(value.number() ? Json(std::abs(*value.number()))
                              : Json(text.substr(text.starts_with('-') || text.starts_with('+') ? 1 : 0)));
  if (!size || *size > static_cast<std::uint64_t>(limit)) expected(value, "a whole number from " + range());
  return (text.starts_with('-') ? -1 : 1) * static_cast<std::int32_t>(*size);
}

PowerLimit Power::read(const Json& value) {
  std::string digits = lower_case(without_padding(value.scalar()));
  const bool is_percent = digits.ends_with('%');
  if (is_percent || digits.ends_with('w')) digits.pop_back();
  const std::uint64_t amount = whole_of(value.number() ? value : Json(digits)).value_or(0);
  if (amount == 0 || amount > (is_percent ? 200U : 2000U))
    expected(value, "watts from 1 to 2000, or a part of the default limit such as \"75%\"");
  return {static_cast<std::uint32_t>(amount), is_percent};
}

Json Power::write(const PowerLimit& limit) {
  return limit.is_percent ? Json(fmt::format("{}%", limit.amount)) : Whole::write(limit.amount);
}

std::optional<Hours> HoursOfDay::read(const Json& value) {
  const auto text = Name::read(value);
  if (!text) return std::nullopt;
  Hours hours;
  for (const std::string_view span : split(*text, ',')) {
    const auto ends = split(span, '-');
    const auto start = time_of_day(ends.front());
    const auto end = time_of_day(ends.back());
    if (ends.size() != 2 || !start || !end || start == end)
      expected(value, "two different times of a 24-hour day, as in 22:00-07:00");
    hours.spans.push_back({*start, *end});
  }
  return hours;
}

std::string OneOf::range() const {
  return fmt::format("{} or {}", fmt::join(choices.begin(), choices.end() - 1, ", "), choices.back());
}

std::uint64_t OneOf::read(const Json& value) const {
  const auto number = whole_of(value);
  if (!number || std::ranges::count(choices, *number) == 0) expected(value, range());
  return *number;
}

Seconds Duration::read(const Json& value) const {
  const std::optional<double> seconds = number_between(min, max, value);
  if (!seconds) expected(value, "a number of seconds from " + range());
  return Seconds(*seconds);
}

double Amount::read(const Json& value) const {
  const std::optional<double> amount = number_between(min, max, value);
  if (!amount)
    expected(value, fmt::format("an amount from {} to {} with no currency sign, such as 0.12", min, max));
  return *amount;
}

std::optional<bool> truth_of(const Json& value) {
  const std::string word = lower_case(without_padding(value.scalar()));
  if (word != "true" && word != "false") return std::nullopt;
  return word == "true";
}

bool Switch::read(const Json& value) {
  if (const auto on = truth_of(value)) return *on;
  if (value.scalar() != "0" && value.scalar() != "1") expected(value, "true or false");
  return value.scalar() == "1";
}

bool Either::read(const Json& value) const {
  const std::string word = lower_case(without_padding(value.scalar()));
  if (word != off && word != on) expected(value, fmt::format("{} or {}", off, on));
  return word == on;
}

std::string Text::read(const Json& value) {
  if (!value.string() && !value.number()) expected(value, "text in double quotes");
  if (printable(value.scalar(), value.scalar().size()) != value.scalar()) {
    refuse(value,
           "holds a control character, or is not UTF-8; type it again, and in a file write each \\ as \\\\");
  }
  return value.scalar();
}

std::optional<std::string> Name::read(const Json& value) {
  std::string name = Text::read(value.string() ? value.with_text(without_padding(value.scalar())) : value);
  if (name.empty()) return std::nullopt;
  return name;
}

std::optional<std::string> Path::read(const Json& value) {
  const auto name = Name::read(value);
  return name ? std::optional(expand_home(*name).string()) : std::nullopt;
}

std::string Password::read(const Json& value) {
  if (value.scalar() == masked) refuse(value, "is masked, as --dry-run prints it on a terminal; fill it in");
  return Text::read(value);
}

std::string Token::read(const Json& value) {
  if (value.scalar().starts_with("--")) refuse(value, "has no value, since another flag follows it");
  if (value.scalar().starts_with("${"))
    refuse(value, "is a variable that was not filled in; put in the token");
  return Name::read(value.with_text(Password::read(value))).value_or("");
}

std::string Wallet::read(const Json& value) {
  constexpr std::size_t longest = 1024;
  std::string text = value.string() ? value.scalar() : Text::read(value);
  if (text.size() > longest) refuse(value, fmt::format("is longer than {} bytes", longest));
  text = Name::read(value.with_text(without_widthless(text))).value_or("");
  for (const std::string_view mark : quotation_marks) {
    // A straight one may be part of an account's name.
    if (text.starts_with(mark) || text.ends_with(mark) ||
        (mark.size() > 1 && text.find(mark) != std::string::npos))
      refuse(value, fmt::format("holds the quotation mark {}, which no wallet has; remove it", mark));
  }
  for (const std::string_view mark : odd_spaces) {
    if (const auto at = text.find(mark); at != std::string::npos)
      refuse(value, fmt::format("has a no-break or other special space at character {}; remove it", at + 1));
  }
  return text;
}

std::optional<std::string> RigName::read(const Json& value) {
  constexpr std::string_view mark = "{host}";
  std::optional<std::string> name = Name::read(value);
  if (name) name = without_widthless(*name);
  if (const auto at = name ? name->find(mark) : std::string::npos; name && at != std::string::npos)
    name->replace(at, mark.size(), split(host_name(), '.').front());
  return name;
}

const Algorithm* PairName::read(const Json& value) {
  const std::string name = Name::read(value).value_or("");
  if (const auto halves = split(name, '+'); halves.size() == 2) {
    const Algorithm *const one = algorithm_or_coin(trim(halves[0])), *const other =
                                                                         algorithm_or_coin(trim(halves[1]));
    for (const Algorithm* pair : {find_pair(one, other), find_pair(other, one)}) {
      if (pair) return pair;
    }
  }
  refuse(value,
         fmt::format("sluice cannot mine {} on one GPU at once; {}", in_quotes(name), list_of_pairs()));
}

const Algorithm* AlgorithmName::read(const Json& value) {
  if (PairName::is_meant_by(value)) return PairName::read(value);
  const auto name = Name::read(value);
  if (!name) return nullptr;
  if (const Algorithm* algorithm = algorithm_or_coin(*name)) return algorithm;
  if (is_randomx(*name)) refuse(value, randomx_refusal);
  std::vector<std::string> names;
  for (const Algorithm& algorithm : algorithms()) names.emplace_back(algorithm.name);
  refuse(value, fmt::format("unknown algorithm {}; the choices are {}", in_quotes(*name), join(names)));
}

const Coin* CoinName::read(const Json& value) {
  const auto name = Name::read(value);
  if (!name) return nullptr;
  if (const Coin* coin = find_coin(*name)) return coin;
  if (is_randomx(*name)) refuse(value, randomx_refusal);
  std::vector<std::string> tickers;
  for (const Coin& coin : coins()) tickers.emplace_back(coin.ticker);
  refuse(value, fmt::format("unknown coin {}; the choices are {}. For another, name its algorithm with -a",
                            in_quotes(*name), join(tickers)));
}

std::optional<Hash> Pin::read(const Json& value) {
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
  if (!pin)
    expected(value, "a certificate's SHA-256: 64 hex digits, with or without colons, or 44 of base64");
  return pin;
}

void check_agreement(const Json& algorithm, const Json& coin) {
  if (algorithm.is_null() || coin.is_null()) return;
  const Algorithm* const named = AlgorithmName::read(algorithm);
  if (PairName::is_meant_by(coin)) {
    if (named && named != PairName::read(coin))
      refuse(algorithm, "the coin names another pair; give only one of them");
    return;
  }
  const Coin* const wanted = CoinName::read(coin);
  if (!named || !wanted || wanted->is_mined_with(*named)) return;
  refuse(algorithm, fmt::format("the coin {} is mined with {}, not {}; give only one of them", wanted->ticker,
                                wanted->algorithm_name, named->name));
}

}  // namespace sluice::config
