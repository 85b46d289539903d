#pragma once

#include <deque>
#include <utility>

#include "base/clock.h"
#include "crypto/algorithm.h"

namespace sluice {

// One figure over the last hour and the last day, for plots.
struct History {
  using Samples = std::deque<std::pair<double, double>>;  // Uptime and value.

  Samples hour;
  Samples day;

  // The day has a sample only every two minutes, so it takes a `mean` over a longer time where there is one.
  void add(Seconds uptime, double value, double mean) {
    add_to(hour, std::chrono::hours{1}, uptime, value);
    add_to(day, std::chrono::hours{24}, uptime, mean);
  }

 private:
  static void add_to(Samples& samples, Seconds span, Seconds uptime, double value) {
    constexpr std::size_t samples_kept = 720;
    if (!samples.empty() && uptime.count() < samples.back().first + span.count() / samples_kept) return;
    samples.emplace_back(uptime.count(), value);
    if (samples.size() > samples_kept) samples.pop_front();
  }
};

// A group's hashrates since it began its current algorithm.
struct HashrateHistory {
  const Algorithm* algorithm = nullptr;
  double highest = 0;
  History rates;
};

}  // namespace sluice
