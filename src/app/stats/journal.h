#pragma once

#include <chrono>
#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "app/stats/pool_stats.h"

namespace sluice {

// Something that a rig's owner would want to hear of.
struct Event {
  std::string_view kind;  // As in SLUICE_EVENT.
  std::string text;
  std::vector<std::size_t> gpus;  // That it concerns. Empty: all.
  Seconds uptime{};
  std::chrono::system_clock::time_point time = std::chrono::system_clock::now();
};

// What is kept of the whole run, whatever a reload does to the groups.
struct Journal {
  static constexpr std::size_t events_kept = 100;

  std::deque<Event> events;
  std::map<std::string, ShareCounts> by_pool;
  double joules = 0;  // Of the GPUs that tell their power.

  void add(Event event) {
    events.push_back(std::move(event));
    if (events.size() > events_kept) events.pop_front();
  }
};

}  // namespace sluice
