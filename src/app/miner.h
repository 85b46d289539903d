#pragma once

#include "app/app.h"
#include "app/tally.h"
#include "app/wake_lock.h"
#include "backend/farm.h"
#include "net/client.h"

namespace sluice {

// Joins the pool client to the farm, on the loop's thread, and reports what they do.
class Miner {
 public:
  // `expected` is the algorithm that the first job is likely to have, if that is known.
  Miner(const App& app, Loop& loop, const NetworkSettings& network, const Algorithm* expected);

  // Until a signal, the loss of the last device, or so many accepted shares.
  ExitStatus run(std::optional<std::uint64_t> wanted_shares);

  std::vector<GpuStatus> status() const { return farm_.status(); }

 private:
  void take_job(JobPtr job);
  void take_result(const ShareResult& result);
  void take_loss(GpuLoss loss);
  void report();
  void finish(ExitStatus status);

  const App& app_;
  Loop& loop_;
  Mailbox mailbox_;
  Stop::Watch stop_watch_;
  Timer report_timer_;
  Tally tally_;
  JobPtr job_;
  std::optional<std::uint64_t> wanted_shares_;
  std::optional<ExitStatus> exit_status_;
  std::vector<opencl::Device> devices_;
  Client client_;
  Farm farm_;
  std::optional<WakeLock> wake_lock_;
};

}  // namespace sluice
