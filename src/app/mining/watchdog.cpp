#include "app/mining/watchdog.h"

#include <utility>

#include "base/text.h"

namespace sluice {

void Watchdog::configure(Seconds timeout) {
  timeout_ = timeout;
  groups_.clear();
  gpus_.clear();
}

void Watchdog::count_find(const PoolGroup& group, std::size_t gpu) {
  gpus_[{gpu, group.is_dual()}].silence.count_share();
  ++groups_[&group].finds;
}

void Watchdog::count_time(Seconds time, PoolGroup& group, const GroupSnapshot& now,
                          const std::map<std::size_t, double>& hashes) {
  if (!now.job || !now.halt().empty()) return;
  double expected_shares = 0;
  for (const GpuStatus& gpu : now.gpus) {
    const double expected = hashes.at(gpu.index) / now.job->target.expected_hashes();
    watch_gpu(time, now.is_dual, gpu, hashes.at(gpu.index), expected);
    expected_shares += expected;
  }
  GroupWatch& watch = groups_[&group];
  const std::optional<Seconds> silence = watch.silence.count_silence(time, expected_shares, timeout_);
  // If nothing was found, the GPUs are at fault.
  if (!silence || std::exchange(watch.finds, 0) == 0) return;
  warn({"no-shares",
        fmt::format("{}: it has accepted no share for {}, which bad luck cannot explain; connecting again",
                    now.connection.pool, format_duration(*silence)),
        group.gpus(), now.connection.pool});
  group.reconnect();
}

void Watchdog::watch_gpu(Seconds time, bool is_dual, const GpuStatus& gpu, double hashes,
                         double expected_shares) {
  GpuWatch& watch = gpus_[{gpu.index, is_dual}];
  if (watch.algorithm != gpu.algorithm || watch.duty_cycle != gpu.throttle.duty_cycle)
    watch = {.algorithm = gpu.algorithm, .duty_cycle = gpu.throttle.duty_cycle};
  if (!gpu.halt().empty() || gpu.is_building || gpu.is_on_trial) return;
  const std::string label = (is_dual ? "dual: " : "") + gpu.device->label();
  const auto dual_intensity = gpu.is_paired ? gpu.settings.dual_intensity : std::nullopt;
  if (const auto drop = watch.pace.count_work(time, hashes, timeout_, dual_intensity)) {
    warn({"rate-low",
          fmt::format("{}: its hashrate has fallen to {}, from the usual {}{}; restarting it", label,
                      format_hashrate(drop->rate), format_hashrate(drop->usual),
                      gpu.reading.slowed.empty() ? "" : " (" + gpu.reading.slowed + ')'),
          {gpu.index}});
  } else if (const auto silence = watch.silence.count_silence(time, expected_shares, timeout_)) {
    warn({"no-shares",
          fmt::format("{}: it has found no share for {}, which bad luck cannot explain; restarting it", label,
                      format_duration(*silence)),
          {gpu.index}});
  } else {
    return;
  }
  rig_.restart(gpu.index);
}

void Watchdog::warn(Event event) const {
  log_.warning("{}", event.text);
  tell_(std::move(event));
}

}  // namespace sluice
