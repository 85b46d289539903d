#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "app/stats/snapshot.h"

namespace sluice {

// Makes events of two faults that a GPU mines on with: its first wrong hash, and the loss of a temperature
// sensor.
class GpuAlerts {
 public:
  std::vector<Event> poll(const std::vector<GpuStatus>& gpus);
  // By GPU: the temperatures that were once read, and cannot be now.
  const std::map<std::size_t, std::string>& lost_sensors() const { return lost_sensors_; }

 private:
  std::set<std::size_t> with_wrong_hashes_;
  std::map<std::size_t, std::map<std::string_view, bool>> is_readable_;  // By GPU, each sensor ever read.
  std::map<std::size_t, std::string> lost_sensors_;
};

}  // namespace sluice
