#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "backend/opencl/search/searcher.h"
#include "backend/rig/heartbeat.h"
#include "backend/rig/rig.h"

namespace sluice {

// Feeds one searcher with the nonces of the newest job, and passes on all that it finds.
class Feeder {
 public:
  Feeder(Rig& rig, Card& gpu, std::uint32_t thread, Heartbeat& heartbeat, Log log,
         std::unique_ptr<opencl::Searcher> searcher);

  // Returns how long the caller may sleep. Throws what the searcher throws, or WrongAnswer.
  Seconds advance(const Orders& orders, const JobPtr& job);

 private:
  void follow(const std::shared_ptr<JobSlot>& board, const JobPtr& job, bool is_paused);
  void begin_batch();
  void recheck();
  void collect(const opencl::Finished& launch);
  void pass_on(const opencl::Batch& batch, const opencl::BatchResult& result);

  Rig& rig_;
  Card& gpu_;
  std::uint32_t thread_;
  Heartbeat& heartbeat_;
  Log log_;
  std::unique_ptr<opencl::Searcher> searcher_;
  std::shared_ptr<JobSlot> board_;
  JobPtr job_;
  JobPtr batch_job_;  // Of the batch that was begun last.
  bool has_nonces_ = false;
  std::uint64_t alarms_seen_;
  std::optional<Clock::time_point> last_probe_;
  Clock::time_point last_recheck_ = Clock::now();
  Throttle overflow_warning_{Seconds{60}};
};

}  // namespace sluice
