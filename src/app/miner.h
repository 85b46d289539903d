#pragma once

#include <cstdint>
#include <future>
#include <memory>
#include <optional>
#include <vector>
#include "app/app.h"
#include "app/snapshot.h"
#include "backend/rig/farm.h"
#include "net/io/loop.h"
#include "net/pool/client.h"

namespace sluice {

// Joins the pool client to the farm, on the loop's thread, and reports what they do.
class Miner {
 public:
  // `expected` is the algorithm that the first job is likely to have, if that is known.
  Miner(const App& app, Loop& loop, Config config, const Algorithm* expected);

  // Until a signal, the loss of the last device, or so many accepted shares.
  ExitStatus run(std::optional<std::uint64_t> wanted_shares);
  Snapshot snapshot() const;

  void set_paused(bool paused);
  void finish(ExitStatus status);

  // New settings, which have been checked. `devices` are those that they select.
  void reconfigure(const Config& config, std::vector<opencl::Device> devices);
  bool is_changing_devices() const { return !farm_; }

 private:
  void start_farm();
  void schedule_reports();
  void take_job(JobPtr job);
  void take_result(const ShareResult& result);
  void take_loss(CardLoss loss);

  const App& app_;
  Config config_;
  Loop& loop_;
  Mailbox mailbox_;
  Stop::Watch stop_watch_;
  Timer report_timer_;
  Timer rate_timer_;
  Throttle rate_reports_{Seconds{60}};
  Clock::time_point start_ = Clock::now();
  Tally tally_;
  const Algorithm* algorithm_;
  JobPtr job_;
  bool paused_ = false;
  std::optional<std::uint64_t> wanted_shares_;
  std::optional<ExitStatus> exit_status_;
  std::vector<opencl::Device> devices_;
  Client client_;
  std::unique_ptr<Farm> farm_;  // Null while the one before ends.
  std::future<void> ending_farm_;
};

}  // namespace sluice
