#include "config/file.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <string_view>
#include <system_error>

#include "base/errors.h"
#include "base/json.h"
#include "base/text.h"
#include "config/tables.h"
#include "platform/folders.h"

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

// The place and the likely cause of a syntax error, and below them the line itself, with its secrets masked.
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

namespace fs = std::filesystem;

[[noreturn]] void refuse_file(const fs::path& path, std::string_view reason) {
  throw UsageError(fmt::format("{}: {}", path.string(), reason));
}

std::string contents_of(const fs::path& path) {
  if (std::error_code ignored; fs::is_directory(path, ignored))
    refuse_file(path, "is a folder, not a config file");
  std::ifstream file(path, std::ios::binary);
  std::string text(largest_file + 1, '\0');
  file.read(text.data(), static_cast<std::streamsize>(text.size()));
  if (!file && !file.eof()) refuse_file(path, "cannot be read: " + std::generic_category().message(errno));
  text.resize(static_cast<std::size_t>(file.gcount()));
  if (text.size() > largest_file)
    refuse_file(path, "is larger than the limit of " + format_size(largest_file));
  return text;
}

Json with_origins(const Json& value, const std::string& file, const std::string& path) {
  Json labelled = value.is_array() ? Json::array() : value.is_object() ? Json::object() : value;
  for (const Json& item : value.items())
    labelled.push(with_origins(item, file, fmt::format("{}[{}]", path, labelled.items().size())));
  for (const auto& [key, member] : value.members())
    labelled.add(
        key, with_origins(member, file, printable(path.empty() ? key : fmt::format("{}.{}", path, key), 80)));
  labelled.from(path.empty() ? file : file + ": " + path);
  return labelled;
}

}  // namespace

std::optional<fs::path> default_file() {
  for (const fs::path& folder : config_search_path()) {
    const fs::path path = folder / "config.json";
    // A broken link counts, so that it is reported rather than passed over.
    if (std::error_code ignored; fs::exists(fs::symlink_status(path, ignored))) return path;
  }
  return std::nullopt;
}

Json read_file(const fs::path& path) {
  return parse_file(contents_of(path), path);
}

Json parse_file(std::string_view content, const fs::path& path) try {
  return with_origins(Json::parse(content, Json::Syntax::relaxed), path.string(), "");
} catch (const JsonError& error) {
  refuse_file(path, explain(error));
}

std::string to_json(const Config& config) {
  Draft draft{.config = config};
  for (const PoolSettings& pool : config.network.pools) {
    draft.pools.emplace_back().settings = pool;
    draft.user_agent = pool.user_agent;
  }
  return write_object(general_table(), draft).pretty() + '\n';
}

Config with_secrets_masked(Config config) {
  const std::string stars(masked);
  for (PoolSettings& pool : config.network.pools) {
    if (!pool.password.empty() && pool.password != PoolSettings{}.password) pool.password = stars;
    if (pool.node_login) pool.node_login = std::string(split(*pool.node_login, ':').front()) + ':' + stars;
  }
  for (PriceSource& source : config.profit.sources) {
    if (source.label() != source.text) source.text = source.label() + '?' + stars;
  }
  if (config.http.access_token) config.http.access_token = stars;
  return config;
}

}  // namespace sluice::config
