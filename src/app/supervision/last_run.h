// The report and the summary of this user's last run, in a file of the cache folder. A miner saves them while
// it runs, so that they outlast a crash.
#pragma once

#include <mutex>
#include <optional>
#include <string>

#include "app/stats/snapshot.h"
#include "base/ticker.h"

namespace sluice {

// For when no miner runs. Empty if there was no run.
std::string describe_last_run();

// For the loop's thread. Only close() waits for the disk.
class LastRunWriter {
 public:
  LastRunWriter();

  bool is_due() const { return Clock::now() >= next_save_; }
  void mark_due() { next_save_ = {}; }
  void save(const Snapshot& now);
  void close(const Snapshot& now);

 private:
  void write_pending();

  Clock::time_point next_save_;
  std::mutex mutex_;
  std::string pending_;
  std::optional<Ticker> writer_;
};

}  // namespace sluice
