// Pruning of cache folders. No function here minds a failure, since a second miner may be pruning too.
#pragma once

#include <cstddef>
#include <filesystem>
#include <vector>

namespace sluice {

// The files whose whole names match the regular expression `names`. Only these may be deleted: the folder
// may be a link to one that also holds the user's files.
std::vector<std::filesystem::path> own_files(const std::filesystem::path& folder, const char* names);

void mark_as_used(const std::filesystem::path& file);
// Deletes all own_files() but the `kept` that were used last.
void remove_least_used(const std::filesystem::path& folder, const char* names, std::size_t kept);

}  // namespace sluice
