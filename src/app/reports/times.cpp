#include "app/reports/times.h"

#include <fmt/chrono.h>

#include <cmath>

#include "platform/machine.h"

namespace sluice {

std::string format_moment(std::chrono::system_clock::time_point time) {
  return fmt::format("{:%Y-%m-%d %H:%M:%S}", local_time(std::chrono::system_clock::to_time_t(time)));
}

std::string format_span(Seconds span) {
  const long long seconds = std::llround(span.count());
  return fmt::format("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
}

}  // namespace sluice
