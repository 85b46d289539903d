#pragma once

#include <chrono>
#include <string>

#include "base/clock.h"

namespace sluice {

// In local time, as the log has it: "2026-03-01 22:15:07".
std::string format_moment(std::chrono::system_clock::time_point time);

// To the second, so that times add up: "7:02:31".
std::string format_span(Seconds span);

}  // namespace sluice
