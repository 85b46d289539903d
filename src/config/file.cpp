#include "config/file.h"

#include <fmt/format.h>

#include <cerrno>
#include <fstream>
#include <system_error>

#include "base/errors.h"
#include "base/json.h"
#include "base/text.h"
#include "config/syntax_error.h"
#include "platform/folders.h"

namespace sluice::config {
namespace {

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

}  // namespace sluice::config
