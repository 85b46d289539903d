#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace sluice {

// Nothing if the file cannot be read.
std::optional<std::string> read_file(const std::filesystem::path& path);

// Through a temporary file and a rename, so that no reader sees half of it. Throws filesystem_error.
void write_file_atomically(const std::filesystem::path& path, std::string_view content);

// $XDG_CACHE_HOME/sluice or ~/.cache/sluice. Nothing if neither variable is set.
std::optional<std::filesystem::path> cache_folder();

// The RAM that can be had without swapping, in bytes.
std::optional<std::uint64_t> available_memory();

}  // namespace sluice
