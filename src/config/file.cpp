#include "config/file.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <system_error>

#include "base/errors.h"
#include "base/json.h"
#include "base/text.h"
#include "platform/folders.h"

namespace sluice::config {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse(const fs::path& path, std::string_view reason) {
  throw UsageError(fmt::format("{}: {}", path.string(), reason));
}

std::string contents_of(const fs::path& path) {
  if (std::error_code ignored; fs::is_directory(path, ignored))
    refuse(path, "is a folder, not a config file");
  std::ifstream file(path, std::ios::binary);
  std::string text(largest_file + 1, '\0');
  file.read(text.data(), static_cast<std::streamsize>(text.size()));
  if (!file && !file.eof()) refuse(path, "cannot be read: " + std::generic_category().message(errno));
  text.resize(static_cast<std::size_t>(file.gcount()));
  if (text.size() > largest_file) refuse(path, "is larger than the limit of " + format_size(largest_file));
  if (trim(text).empty()) refuse(path, "is empty; a config file is a JSON object, such as { \"pools\": [] }");
  return text;
}

// "line 3, column 7", counted in characters as editors do.
std::string position_after(std::string_view before) {
  const auto lines = split(before, '\n');
  const auto starts_character = [](char byte) { return (byte & 0xc0) != 0x80; };
  return fmt::format("line {}, column {}", lines.size(),
                     std::ranges::count_if(lines.back(), starts_character) + 1);
}

// The likely cause of a syntax error, where the parser's words would not lead to it.
std::string_view hint_for(std::string_view rest) {
  const auto begins = [&](auto... marks) { return (rest.starts_with(marks) || ...); };
  if (begins('\0')) return "; save the file as UTF-8, not UTF-16";
  if (begins("“", "”", "„", "‘", "’", "'"))
    return "; use straight double quotes (\"), not single or curly ones";
  if (begins("\u00a0")) return "; this is a no-break space, so type a plain one";
  if (begins('#')) return "; a comment begins with //";
  return "";
}

std::string_view after_comments(std::string_view text) {
  for (text = trim(text); text.starts_with("//") || text.starts_with("/*"); text = trim(text)) {
    const std::string_view end = text[1] == '/' ? "\n" : "*/";
    text.remove_prefix(std::min(text.find(end, 2), text.size() - end.size()) + end.size());
  }
  return text;
}

Value to_value(const Json& json, const std::string& file, const std::string& path) {
  Value value{.origin = path.empty() ? file : file + ": " + path};
  if (const auto text = json.string()) {
    value.kind = Value::Kind::text;
    value.text = *text;
  } else if (json.is_array()) {
    value.kind = Value::Kind::list;
    for (const Json& item : json.items()) {
      value.items.push_back(to_value(item, file, fmt::format("{}[{}]", path, value.items.size())));
    }
  } else if (json.is_object()) {
    value.kind = Value::Kind::object;
    for (const auto& [key, member] : json.members()) {
      const std::string inner = path.empty() ? key : fmt::format("{}.{}", path, key);
      value.items.push_back(to_value(member, file, printable(inner, 80)));
      value.items.back().key = key;
    }
  } else if (!json.is_null()) {
    value.kind = json.boolean() ? Value::Kind::boolean : Value::Kind::number;
    value.text = json.text();
  }
  return value;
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

Value read_file(const fs::path& path) {
  return parse_file(contents_of(path), path);
}

Value parse_file(std::string_view text, const fs::path& path) {
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  const bool lacks_braces = after_comments(text).starts_with('"');
  try {
    const std::string whole = lacks_braces ? '{' + std::string(text) + "\n}" : std::string(text);
    return to_value(Json::parse(whole, Json::Syntax::relaxed), path.string(), "");
  } catch (const JsonError& error) {
    const std::size_t offset = std::min(error.offset() - (lacks_braces ? 1 : 0), text.size());
    refuse(path, fmt::format("{}: {}{}", position_after(text.substr(0, offset)), error.what(),
                             hint_for(text.substr(offset))));
  }
}

}  // namespace sluice::config
