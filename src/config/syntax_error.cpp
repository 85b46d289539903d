#include "config/syntax_error.h"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>

#include "base/text.h"

namespace sluice::config {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

struct Mistake {
  std::size_t offset;  // In its line.
  std::string cause;
};

bool is_inside_character(char byte) {
  return (byte & 0xc0) == 0x80;
}

std::size_t characters_in(std::string_view text) {
  return text.size() - static_cast<std::size_t>(std::ranges::count_if(text, is_inside_character));
}

// The parser's words seldom lead to the cause, and it may notice a mistake only further on.
Mistake mistake_in(std::string_view line, std::size_t offset, const JsonError& error) {
  const std::string_view rest = line.substr(offset);
  const std::string words = error.what();
  if (rest.starts_with('\0')) return {offset, "the file holds zero bytes, as after a crash or a power cut"};
  std::size_t curly = nowhere;
  for (const char* mark : {"\u201c", "\u201d", "\u201e", "\u2018", "\u2019"})
    curly = std::min(curly, line.find(mark));
  if (curly <= offset || (curly != nowhere && words.find("string") != nowhere))
    return {curly, "a curly quote; use straight double quotes (\")"};
  if (trim(error.after()).empty()) return {offset, "the file ends too early; was it cut short?"};
  if (rest.starts_with('\'')) return {offset, "a single quote; use straight double quotes (\")"};
  if (rest.starts_with("\u00a0")) return {offset, "a no-break space; type a plain one"};
  if (rest.starts_with('`')) return {offset, "a code fence from a web page or a chat; remove its line"};
  if (rest.starts_with('#')) return {offset, words + "; a comment begins with //"};
  if (rest.starts_with('\\')) return {offset, words + "; write each \\ as \\\\, or as /"};
  if (trim(rest).empty() && std::ranges::count(line, '"') % 2 == 1)
    return {offset, "a closing quote is missing"};

  const std::size_t separator = line.substr(0, offset).find_last_of(":[{,\" \t");
  const std::size_t start = separator == nowhere ? 0 : separator + 1;
  const bool is_in_word = lower_case(rest).find_first_of("abcdefghijklmnopqrstuvwxyz0123456789.:") == 0;
  if (is_in_word &&
      (start < offset || words.starts_with("invalid value") || words.starts_with("missing a name")))
    return {start, "text needs double quotes around it; only numbers, true, false and null go without"};
  return {offset, words};
}

// A star takes the place of each byte, so that offsets hold.
std::string with_stars(std::string_view line) {
  std::string shown(line);
  const std::string lower = lower_case(line);
  const auto mask = [&](std::size_t start, std::size_t end) {
    for (std::size_t i = start; i < std::min(end, shown.size()); ++i) shown[i] = '*';
  };
  for (const char* key : {"pass", "token"}) {
    for (std::size_t at = lower.find(key); at != nowhere;) {
      const std::size_t start = line.find_first_not_of("\" \t:=", line.find_first_of("\":= ", at));
      std::size_t end = start;
      while (end < line.size() && line[end] != '"') end += line[end] == '\\' ? 2 : 1;
      mask(start, end);
      at = lower.find(key, end);
    }
  }
  for (std::size_t at = line.find('@'); at != nowhere; at = line.find('@', at + 1)) {
    const std::size_t before = line.substr(0, at).find_last_of("\"@");
    mask(before == nowhere ? 0 : before + 1, at);
  }
  return shown;
}

}  // namespace

std::string explain(const JsonError& error) {
  constexpr std::size_t reach = 60;  // Of the excerpt, to either side.
  const auto lines = split(error.before(), '\n');
  std::string line(lines.back());
  line += error.after().substr(0, error.after().find_first_of("\r\n"));
  const auto [offset, cause] = mistake_in(line, lines.back().size(), error);
  std::string verdict = fmt::format("line {}, column {}: {}", lines.size(),
                                    characters_in(std::string_view(line).substr(0, offset)) + 1, cause);

  const std::string shown = with_stars(line.substr(0, line.find('\0')));
  if (trim(shown).empty()) return verdict;
  const std::size_t mark = std::min(offset, shown.size());
  std::size_t start = mark - std::min(mark, reach);
  while (start > 0 && is_inside_character(shown[start])) --start;
  const std::string left = printable(shown.substr(start, mark - start));
  return fmt::format("{}\n  {}{}\n  {}^", verdict, left, printable(shown.substr(mark), reach),
                     std::string(characters_in(left), ' '));
}

}  // namespace sluice::config
