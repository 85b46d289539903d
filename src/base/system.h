#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sluice {

// Nothing if the file cannot be read.
std::optional<std::string> read_file(const std::filesystem::path& path);

// Through a temporary file and a rename, so that no reader sees half of it. Throws filesystem_error.
void write_file_atomically(const std::filesystem::path& path, std::string_view content);

// $XDG_CACHE_HOME/sluice or ~/.cache/sluice. Nothing if neither variable is set.
std::optional<std::filesystem::path> cache_folder();

// The RAM that can be had without swapping, in bytes.
std::optional<std::uint64_t> available_memory();

// A path under /proc, /sys, /dev or Android's /vendor. $SLUICE_SYSROOT, if set, stands for the root.
std::filesystem::path system_path(std::string_view absolute);
// What a folder holds, in order. Nothing if it cannot be read.
std::vector<std::filesystem::path> list_folder(const std::filesystem::path& folder);
bool is_android();

// Waits for `work`, and throws what it throws. Bionic gives a thread only 1 MiB, which a compiler may pass.
void run_on_large_stack(const std::function<void()>& work);

}  // namespace sluice
