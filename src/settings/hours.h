#pragma once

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

  bool contains(std::chrono::minutes time_of_day) const;
  std::string text() const;  // "22:00-07:00"
  bool operator==(const Hours&) const = default;
};

}  // namespace sluice
