#include "settings/hours.h"

#include <fmt/format.h>

#include <algorithm>

namespace sluice {

bool Hours::contains(std::chrono::minutes time_of_day) const {
  return std::ranges::any_of(spans, [&](const Span& span) {
    const bool has_begun = time_of_day >= span.start;
    const bool has_ended = time_of_day >= span.end;
    return span.start < span.end ? has_begun && !has_ended : has_begun || !has_ended;
  });
}

std::string Hours::text() const {
  std::string all;
  for (const auto& [start, end] : spans) {
    all += fmt::format("{}{:02}:{:02}-{:02}:{:02}", all.empty() ? "" : ",", start.count() / 60,
                       start.count() % 60, end.count() / 60, end.count() % 60);
  }
  return all;
}

}  // namespace sluice
