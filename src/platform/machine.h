#pragma once

#include <cstdint>
#include <ctime>
#include <optional>
#include <string>

namespace sluice {

std::string host_name();
double seconds_since_boot();

// The RAM that can be had without swapping, in bytes.
std::optional<std::uint64_t> available_memory();

std::tm local_time(std::time_t time);

// Keeps Windows, which goes by the keyboard alone, from sleeping. Always call it from the same thread.
void keep_awake(bool wanted);

}  // namespace sluice
