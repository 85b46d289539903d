#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <string>
#include <vector>

namespace sluice {

// Parts of each day, in minutes from local midnight.
struct Hours {
  struct Span {
    std::chrono::minutes start{};
    std::chrono::minutes end{};  // Not included. Before `start`, it is the next day's.

    bool operator==(const Span&) const = default;
  };
  std::vector<Span> spans;

  bool contains(std::chrono::minutes time_of_day) const {
    return std::ranges::any_of(spans, [&](const Span& span) {
      const bool has_begun = time_of_day >= span.start;
      const bool has_ended = time_of_day >= span.end;
      return span.start < span.end ? has_begun && !has_ended : has_begun || !has_ended;
    });
  }

  std::string text() const {  // Such as "22:00-07:00".
    std::string all;
    for (const auto& [start, end] : spans) {
      all += fmt::format("{}{:02}:{:02}-{:02}:{:02}", all.empty() ? "" : ",", start.count() / 60,
                         start.count() % 60, end.count() / 60, end.count() % 60);
    }
    return all;
  }

  bool operator==(const Hours&) const = default;
};

}  // namespace sluice
