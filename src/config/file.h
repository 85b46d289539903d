#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>

#include "base/json.h"
#include "config/invocation.h"

namespace sluice::config {

inline constexpr std::size_t largest_file = std::size_t{1} << 20;

// config.json in the working folder, or else in the user's config folder.
std::optional<std::filesystem::path> default_file();

// In the relaxed syntax, with an origin on each value. Throws UsageError, with the line where it can.
Json read_file(const std::filesystem::path& path);
// The same for a file's content.
Json parse_file(std::string_view content, const std::filesystem::path& path);

// A config file, ending in a line break, that has the effect of these settings. It holds the passwords.
std::string to_json(const Config& config);

// With stars in place of the passwords and the token.
Config with_secrets_masked(Config config);

}  // namespace sluice::config
