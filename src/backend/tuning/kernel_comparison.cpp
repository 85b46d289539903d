#include "backend/tuning/kernel_comparison.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>

#include "base/text.h"

namespace sluice {
namespace {

constexpr Seconds window_time{1.5};
constexpr Seconds time_for_launch_shapes{45};  // After so much measuring, no further one is begun.
constexpr Seconds longest_turn{60};
constexpr Seconds longest_compile{300};
constexpr double clear_gain = 1.02;
constexpr double steady_spread = 1.03;  // Between a variant's two best hashrates.
constexpr double hopeless_part = 1.0 / 3;
constexpr std::size_t most_rounds = 4;

// The intensity is left out: a larger batch hashes faster, but loses more at each new job.
constexpr std::array compared_axes{TuningAxis::kernel, TuningAxis::worksize, TuningAxis::vectors,
                                   TuningAxis::layout};

void insert_in_order(std::vector<double>& hashrates, double hashrate) {
  hashrates.insert(std::ranges::upper_bound(hashrates, hashrate, std::greater()), hashrate);
}

bool is_steady(const std::vector<double>& hashrates) {
  return hashrates.size() > 1 && hashrates[0] <= steady_spread * hashrates[1];
}

}  // namespace

std::optional<double> HashrateWindow::update(const GpuStatus& gpu) {
  if (gpu.tasks.empty()) return std::nullopt;  // It has just been assigned.
  const TaskStatus& task = gpu.tasks.front();
  const std::uint32_t duty_cycle = gpu.throttle.duty_cycle;
  const auto is_warm = [](const TaskStatus& it) { return it.checked > 0 && !it.is_warming_up; };
  const bool is_ready = gpu.halt().empty() && !gpu.is_building && std::ranges::all_of(gpu.tasks, is_warm);
  if (!is_ready || !start_ || start_->duty_cycle != duty_cycle || task.busy < start_->busy) {
    *this = {};
    if (is_ready) start_ = {task.busy, gpu.hashes, duty_cycle};
    last_batch_end_ = task.last_batch.end;
    return std::nullopt;
  }
  if (std::exchange(last_batch_end_, task.last_batch.end) != task.last_batch.end) {
    batch_time_ += task.last_batch.end - task.last_batch.start;
    batch_hashes_ += task.last_batch.hashes;
  }
  // Tasks run side by side, but below a duty cycle of 100% they take turns.
  const auto tasks = static_cast<double>(gpu.tasks.size());
  const Seconds busy = (task.busy - start_->busy) * (duty_cycle < 100 ? tasks : 1);
  if (busy >= Seconds{1}) early_hashrate_ = (gpu.hashes - start_->hashes) / busy.count();
  if (busy < window_time || batch_hashes_ == 0) return std::nullopt;
  // With scratch memory a batch takes many launches, and only a whole one has a known number of hashes.
  const bool has_scratch = task.settings.strided_index.has_value();
  return has_scratch ? tasks * batch_hashes_ / batch_time_.count() * 100 / duty_cycle : early_hashrate_;
}

KernelComparison::KernelComparison(TuningSpace space, std::vector<std::string> unsafe, Log log)
    : space_(std::move(space)), unsafe_(std::move(unsafe)), log_(std::move(log)) {
  const std::optional<KernelSettings> automatic = space_.fit({});
  if (!automatic) return;
  tried_ = {leader_.name = variant_name(*automatic)};
  choose_next_candidate();
}

void KernelComparison::enter(Phase phase) {
  phase_ = phase;
  phase_time_ = {};
  window_ = {};
}

// The axes are taken in turn. Along each, the search goes on from the leader, so it follows a gain further.
void KernelComparison::choose_next_candidate() {
  const std::optional<KernelSettings> from = space_.fit(leader_.settings);
  for (; from && axis_ < compared_axes.size(); ++axis_) {
    if (compared_axes[axis_] != TuningAxis::kernel && measuring_time_ > time_for_launch_shapes) break;
    for (const KernelSettings& change : space_.changes(*from, compared_axes[axis_])) {
      const KernelSettings settings = change.over(leader_.settings);
      const std::optional<KernelSettings> fitted = space_.fit(settings);
      const std::string name = fitted ? variant_name(*fitted) : "";
      if (!fitted || std::ranges::count(tried_, name) + std::ranges::count(unsafe_, name) > 0) continue;
      tried_.push_back(name);
      candidate_ = {settings, name};
      leader_.hashrates.clear();
      return enter(Phase::compiling);
    }
  }
  enter(Phase::done);
}

void KernelComparison::update(const GpuStatus& gpu, Seconds time) {
  if (!gpu.halt().empty()) time = {};
  phase_time_ += time;
  if (phase_ == Phase::compiling) {
    if (gpu.is_next_trial_compiled) return enter(Phase::leader);
    if (phase_time_ < longest_compile) return;
    // The compiler is still busy, so no other candidate could be compiled.
    log_.warning("{} is not tried again: its compile does not end", candidate_.name);
    unsafe_.push_back(candidate_.name);
    is_in_doubt_ = true;
    return enter(Phase::done);
  }
  measuring_time_ += time;
  if (phase_ == Phase::candidate) return update_candidate(gpu);
  if (const auto hashrate = phase_ == Phase::leader ? window_.update(gpu) : std::nullopt) {
    insert_in_order(leader_.hashrates, *hashrate);
    leader_hashrate_ = leader_.hashrates.front();
    enter(Phase::candidate);
  }
}

// Empty if there is none.
std::string KernelComparison::failure_of_candidate(const GpuStatus& gpu) const {
  if (!gpu.trial_failure.empty()) return gpu.trial_failure;
  if (std::ranges::any_of(gpu.tasks, &TaskStatus::wrong)) return "it gave a wrong hash";
  const auto ran = gpu.tasks.empty() ? std::nullopt : gpu.tasks.front().settings.kernel;
  if (ran && candidate_.settings.kernel && ran != candidate_.settings.kernel)
    return "its kernel does not work";
  // It may hang, which the worker sees only after many minutes in a self-test.
  const bool is_overdue = phase_time_ * gpu.throttle.duty_cycle / 100 > longest_turn;
  return is_overdue ? "it gives no hashrate" : "";
}

void KernelComparison::update_candidate(const GpuStatus& gpu) {
  if (const std::string failure = failure_of_candidate(gpu); !failure.empty()) {
    log_.warning("{} is not tried again: {}", candidate_.name, failure);
    unsafe_.push_back(candidate_.name);
    return choose_next_candidate();
  }
  const std::optional<double> hashrate = window_.update(gpu);
  const bool is_hopeless =
      window_.early_hashrate().value_or(leader_hashrate_) < hopeless_part * leader_hashrate_;
  if (is_hopeless) {
    log_.info("{}: far too slow", candidate_.name);
    return choose_next_candidate();
  }
  if (!hashrate) return;
  insert_in_order(candidate_.hashrates, *hashrate);
  judge();
}

// Other programs can only slow a GPU down. So a variant's best hashrate is the true one, once a second
// agrees with it, and the candidate must beat the leader's best twice.
void KernelComparison::judge() {
  const std::vector<double>& hashrates = candidate_.hashrates;
  const bool is_clear = is_steady(leader_.hashrates) && is_steady(hashrates);
  if (!is_clear && hashrates.size() < most_rounds) return enter(Phase::leader);
  const double ratio = hashrates[1] / leader_hashrate_;
  log_.info("{}: {} ({:+.1f}%)", candidate_.name, format_hashrate(hashrates[1]), 100 * (ratio - 1));
  if (ratio > clear_gain) {
    gain_ *= ratio;
    leader_hashrate_ = hashrates[1];
    leader_ = candidate_;
  } else {
    is_in_doubt_ |= !is_clear && hashrates.front() > clear_gain * leader_.hashrates.back();
  }
  choose_next_candidate();
}

std::optional<Trial> KernelComparison::result() const {
  if (leader_hashrate_ == 0 || (is_in_doubt_ && leader_.settings == KernelSettings{})) return std::nullopt;
  return Trial{leader_.settings, leader_hashrate_};
}

}  // namespace sluice
