#pragma once

#include <cstddef>
#include <filesystem>

namespace sluice {

// For a folder that is a cache. Neither minds a failure, since a second miner may be tidying too.
void mark_as_used(const std::filesystem::path& file);
void remove_least_used(const std::filesystem::path& folder, std::size_t kept);

}  // namespace sluice
