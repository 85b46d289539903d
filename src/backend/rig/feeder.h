#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include "backend/opencl/search/searcher.h"
#include "backend/rig/card.h"
#include "backend/rig/heartbeat.h"
#include "backend/rig/workshop.h"

namespace sluice {

// Feeds one searcher with the nonces of the newest job, and passes on what it finds.
class Feeder {
 public:
  struct Post {
    Workshop& workshop;
    Card& gpu;
    std::uint32_t thread;
    Heartbeat& heartbeat;
    Log log;
  };

  Feeder(Post post, std::unique_ptr<opencl::Searcher> searcher, std::optional<std::uint32_t> duty_cycle);

  // Returns how long the caller may sleep. Throws ClError or WrongAnswer.
  Seconds advance(const JobPtr& job);

 private:
  void follow(const JobPtr& job);
  double duty() const;
  void begin_batch();
  void recheck();
  void collect(const opencl::Finished& launch);
  void pass_on(const opencl::Batch& batch, const opencl::BatchResult& result);

  Post post_;
  std::unique_ptr<opencl::Searcher> searcher_;
  std::optional<std::uint32_t> duty_cycle_;
  JobPtr job_;
  bool has_nonces_ = false;
  std::uint64_t alarms_seen_;
  std::optional<Clock::time_point> last_probe_;
  Clock::time_point next_recheck_;
  Throttle overflow_warning_{Seconds{60}};
};

}  // namespace sluice
