#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>

#include "config/value.h"

namespace sluice::config {

inline constexpr std::size_t largest_file = std::size_t{1} << 20;

// config.json in the working folder, or else in the user's config folder.
std::optional<std::filesystem::path> default_file();

// JSON with comments and trailing commas. Throws UsageError, with the line and column where it can.
Value read_file(const std::filesystem::path& path);
// The same for a file's content. That of xmr-stak may lack the outer braces.
Value parse_file(std::string_view content, const std::filesystem::path& path);

}  // namespace sluice::config
