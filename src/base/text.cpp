#include "base/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <rapidjson/encodings.h>
#include <rapidjson/memorystream.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

namespace sluice {
namespace {

bool is_harmless(unsigned code) {
  const bool control = code < 0x20 || (code >= 0x7f && code < 0xa0);
  const bool reorders = code == 0x61c || code == 0x200e || code == 0x200f ||
                        (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
  return !control && !reorders;
}

// Divides by `step` until the value is below it, and names the power.
std::pair<double, std::string_view> scaled(double value, double step) {
  constexpr std::array<std::string_view, 7> prefixes{"", "k", "M", "G", "T", "P", "E"};
  std::size_t power = 0;
  for (; value >= step && power + 1 < prefixes.size(); ++power) value /= step;
  return {value, prefixes[power]};
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const auto first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (auto end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

std::string join(const std::vector<std::string>& items, std::string_view separator) {
  return fmt::format("{}", fmt::join(items, separator));
}

std::optional<std::uint64_t> parse_whole(std::string_view text) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

std::string printable(std::string_view text, std::size_t limit) {
  std::string clean;
  while (!text.empty()) {
    if (clean.size() >= limit) return clean + "...";
    rapidjson::MemoryStream stream(text.data(), text.size());
    unsigned code = 0;
    const bool valid = rapidjson::UTF8<>::Decode(stream, &code);
    const std::size_t length = valid ? stream.Tell() : 1;
    clean += valid && is_harmless(code) ? text.substr(0, length) : code == '\t' ? " " : "?";
    text.remove_prefix(length);
  }
  return clean;
}

std::string shortened(const std::string& text, std::size_t width) {
  return text.size() <= width ? text : printable(text, std::max<std::size_t>(width, 3) - 3);
}

std::vector<std::string> wrapped(std::string_view text, std::size_t width) {
  std::vector<std::string> lines;
  for (const std::string_view word : split(text, ' ')) {
    if (lines.empty() || lines.back().size() + 1 + word.size() > width) {
      lines.push_back(shortened((lines.empty() ? "" : "  ") + std::string(word), width));
    } else {
      lines.back() += ' ' + std::string(word);
    }
  }
  return lines;
}

std::string format_hashrate(double hashes_per_second) {
  const auto [value, prefix] = scaled(hashes_per_second, 1000);
  return fmt::format("{:.{}f} {}H/s", value, value < 10 ? 3 : value < 100 ? 2 : 1, prefix);
}

std::string format_size(std::uint64_t bytes) {
  const auto [value, prefix] = scaled(static_cast<double>(bytes), 1024);
  if (prefix.empty()) return fmt::format("{} B", bytes);
  return fmt::format("{:.{}g} {}iB", value, value < 100 ? 3 : 4, prefix == "k" ? "K" : prefix);
}

std::string format_duration(Seconds duration) {
  const double seconds = duration.count();
  if (seconds < 1) return fmt::format("{:.0f} ms", seconds * 1000);
  if (seconds < 100) return fmt::format("{:.3g} s", seconds);
  if (seconds < 5940) return fmt::format("{:.2g} min", seconds / 60);
  if (seconds < 2 * 86400) return fmt::format("{:.2g} h", seconds / 3600);
  return fmt::format("{:.0f} days", seconds / 86400);
}

std::string format_difficulty(double difficulty) {
  if (difficulty < 100) return fmt::format("{:.3g}", difficulty);
  if (difficulty < 1e7) return fmt::format("{:.0f}", difficulty);
  const auto [value, prefix] = scaled(difficulty, 1000);
  return fmt::format("{:.4g}{}", value, prefix);
}

}  // namespace sluice
