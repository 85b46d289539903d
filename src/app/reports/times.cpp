#include "app/reports/times.h"

#include <fmt/format.h>

#include <cmath>

#include "platform/machine.h"

namespace sluice {

std::string format_moment(std::chrono::system_clock::time_point time) {
  const std::tm it = local_time(std::chrono::system_clock::to_time_t(time));
  return fmt::format("{}-{:02}-{:02} {:02}:{:02}:{:02}", it.tm_year + 1900, it.tm_mon + 1, it.tm_mday,
                     it.tm_hour, it.tm_min, it.tm_sec);
}

std::string format_span(Seconds span) {
  const long long seconds = std::llround(span.count());
  return fmt::format("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
}

}  // namespace sluice
