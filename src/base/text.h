#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/clock.h"

namespace sluice {

// ASCII letters only.
std::string lower_case(std::string_view text);

std::string_view trim(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& items, std::string_view separator = ", ");

// Decimal digits and nothing else.
std::optional<std::uint64_t> parse_whole(std::string_view text);

// Replaces whatever could steer a terminal or forge a line: control characters, broken UTF-8, and marks
// that reorder text. What is longer than `limit` bytes is cut, and ends in "...".
std::string printable(std::string_view text, std::size_t limit = 4096);

// These two count bytes, which a terminal never shows in more columns. The first cuts printable text to
// the width, with "..." at its end. The second breaks it at spaces, and indents all lines but the first.
std::string shortened(const std::string& text, std::size_t width);
std::vector<std::string> wrapped(std::string_view text, std::size_t width);

std::string format_hashrate(double hashes_per_second);  // "58.70 kH/s"
std::string format_size(std::uint64_t bytes);           // "6 MiB", "79.2 GiB"
std::string format_duration(Seconds duration);          // "41 ms", "3.2 s", "12 min", "5.1 h"
std::string format_difficulty(double difficulty);       // "50000", "0.00151", "4.29G"

}  // namespace sluice
