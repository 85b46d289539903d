#pragma once

#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

namespace sluice {

// Each is nothing if the environment does not say.
std::optional<std::filesystem::path> home_folder();
// $XDG_CACHE_HOME/sluice, ~/.cache/sluice or %LOCALAPPDATA%\sluice.
std::optional<std::filesystem::path> cache_folder();
// $XDG_CONFIG_HOME/sluice, ~/.config/sluice or %APPDATA%\sluice.
std::optional<std::filesystem::path> config_folder();
// For all users of the machine: $SLUICE_GPU_STATE_DIR, /run/sluice or %ProgramData%\sluice.
std::filesystem::path gpu_state_folder();

// Where config.json is looked for, in order. The first is the working folder, as an empty path.
std::vector<std::filesystem::path> config_search_path();

// A path as a user wrote it, where a leading "~" stands for the home folder.
std::filesystem::path expand_home(std::string_view path);

// A path under /proc, /sys, /dev or Android's /vendor. $SLUICE_SYSROOT, if set, stands for the root.
std::filesystem::path system_path(std::string_view absolute);

// What a folder holds, in order. Nothing if it cannot be read.
std::vector<std::filesystem::path> list_folder(const std::filesystem::path& folder);

// The rest prunes cache folders. None of it minds a failure, since a second miner may be pruning too.

// The files whose whole names match the regular expression `names`. Only these may be deleted: the folder
// may be a link to one that also holds the user's files.
std::vector<std::filesystem::path> own_files(const std::filesystem::path& folder, const char* names);

void mark_as_used(const std::filesystem::path& file);
// Deletes all own_files() but the `kept` that were used last.
void remove_least_used(const std::filesystem::path& folder, const char* names, std::size_t kept);

}  // namespace sluice
