#include "backend/rig/task_list.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "backend/rig/recovery.h"

namespace sluice {
namespace {

constexpr Seconds longest_sleep{0.05};
constexpr double least_gain = 1.03;  // A pair whose two fractions add up to less gains nothing.

}  // namespace

void TaskList::start_main(const opencl::SearcherRequest& request, std::uint32_t threads) {
  balancer_.forget_main();
  for (std::uint32_t thread = 0; thread < threads; ++thread) {
    opencl::SearcherRequest own = request;
    if (thread > 0) own.log = request.log.named(fmt::format("thread {}", thread + 1));
    main_.push_back(std::make_unique<MiningTask>(gpu_, dags_, std::move(own), options_));
  }
}

void TaskList::start_dual(opencl::SearcherRequest request) {
  dual_.push_back(std::make_unique<MiningTask>(gpu_, dags_, std::move(request), options_));
}

void TaskList::stop_dual() {
  dual_.clear();
  dual_obstacle_.clear();
  balancer_ = {};
}

TaskList::Progress TaskList::update(const Input& input) {
  input_ = input;
  if (!dual_obstacle_.empty()) input_.dual = {};
  duty_cycle_.set(input.duty);
  Progress progress{.dual_alone = update_dual()};
  for (const auto& task : main_) {
    for (opencl::Finished& launch : task->update({.main = input_.main,
                                    .guest = input_.dual,
                                    .guest_intensity = dual_intensity(),
                                    .is_paused = input.is_paused,
                                    .share_of_gpu = duty_cycle_.share(main_.size()),
                                    .recheck_time = input.recheck_time}))
      progress.main.push_back(std::move(launch));
  }
  for (const auto* launches : {&progress.dual_alone, &progress.main}) {
    for (const opencl::Finished& launch : *launches) duty_cycle_.count_launch(launch.busy, launch.end);
  }
  if (!input.dual_intensity && !dual_.empty()) balance(progress);
  return progress;
}

// If the second coin's kernel cannot run on this GPU, the main coin goes on alone.
std::vector<opencl::Finished> TaskList::update_dual() try {
  if (dual_.empty()) return {};
  return dual_.front()->update(
      {.main = input_.dual, .is_paused = input_.is_paused, .recheck_time = input_.recheck_time});
} catch (const std::exception& error) {
  const Fault fault = fault_of(error);
  if (fault == Fault::driver || fault == Fault::out_of_memory) throw;
  // Its kernels have been right before, so the GPU needs a restart, even if the main coin has never run.
  if (dual_.front()->has_passed_self_test()) throw std::runtime_error(error.what());
  dual_.clear();
  const std::string reason = error.what();
  dual_obstacle_ = reason.substr(0, reason.find('\n'));
  gpu_.log().write_lines(Level::error, "the second coin is not mined: " + reason);
  return {};
}

void TaskList::balance(const Progress& progress) {
  balancer_.set_worth(input_.dual_worth);
  for (const opencl::Finished& launch : progress.dual_alone) {
    // Before the pair is ready, its DAG's build and the driver's compiler hold launches up.
    if (launch.batch->job && is_paired()) balancer_.record_dual_alone(launch.hashes, launch.busy);
  }
  // Tasks that run side by side each see the whole of the time.
  const double tasks_at_once = input_.duty < 1 ? 1 : static_cast<double>(main_.size());
  for (const opencl::Finished& launch : progress.main) {
    if (!launch.could_host || !launch.batch->job || main_.front()->is_working_ahead()) continue;
    const DualBalancer::Hashrates hashes{launch.hashes,
                                         static_cast<double>(launch.guest_result.guest_hashes)};
    if (!balancer_.record(launch.guest ? launch.guest->intensity : 0, hashes, launch.busy / tasks_at_once))
      continue;
    const auto [main, dual] = balancer_.fractions();
    gpu_.log().info(
        "dual_intensity {}: the main coin keeps {:.0f}% of its hashrate, and the second gets {:.0f}% of its "
        "own",
        balancer_.intensity(), 100 * main, 100 * dual);
    if (main + dual < least_gain)
      gpu_.log().warning(
          "this pair gains nothing on this GPU: mining the coin that pays more would earn as much");
  }
}

bool TaskList::is_paired() const {
  return input_.dual.job &&
         std::ranges::any_of(main_, [](auto& it) { return it->is_ready() && it->has_guest(); });
}

bool TaskList::is_balancing() const {
  return is_paired() && !input_.dual_intensity && !balancer_.is_settled();
}

// The balancer also needs to know the second coin's hashrate alone.
bool TaskList::is_dual_turn() const {
  if (dual_.empty() || !dual_.front()->is_ready()) return false;
  if (is_balancing() && !balancer_.knows_dual_alone()) return true;
  return std::ranges::none_of(main_, [](auto& it) { return it->is_ready() || it->is_in_self_test(); });
}

void TaskList::launch() {
  const bool is_dual = !input_.is_paused && is_dual_turn();
  if (is_dual && dags_->needs_gpu()) {
    // They take turns at single launches. Each sizes its own by their time, which a wait for the other would
    // spoil.
    dags_->advance(false);
    if (dual_.front()->is_on_gpu() || dags_->waiting_since()) return;
    was_dag_turn_ = !was_dag_turn_ || duty_cycle_.rest_left(Clock::now()) > Seconds{0};
    return was_dag_turn_ ? dags_->advance() : void(dual_.front()->launch());
  }
  dags_->advance(!input_.is_paused);
  if (!input_.is_paused) duty_cycle_.launch(is_dual ? dual_ : main_, Clock::now());
}

Seconds TaskList::poll_delay() {
  const Seconds rest = duty_cycle_.rest_left(Clock::now());
  const bool is_resting = input_.is_paused || rest > Seconds{0};
  Seconds delay = is_hashing() && is_resting ? std::min(longest_sleep, rest) : longest_sleep;
  for (const Tasks* tasks : {&main_, &dual_}) {
    for (const auto& task : *tasks) {
      if (!is_resting || task->is_on_gpu() || (task->is_preparing() && !input_.is_paused))
        delay = std::min(delay, task->poll_delay());
    }
  }
  return delay;
}

bool TaskList::has_passed_self_test() const {
  return std::ranges::any_of(main_, &MiningTask::has_passed_self_test);
}

bool TaskList::is_hashing() const {
  return !input_.is_paused && (std::ranges::any_of(main_, &MiningTask::is_ready) || is_dual_turn());
}

std::optional<Clock::time_point> TaskList::waiting_since() const {
  std::optional<Clock::time_point> oldest = dags_->waiting_since();
  for (const Tasks* tasks : {&main_, &dual_}) {
    for (const auto& task : *tasks) oldest = earlier(oldest, task->waiting_since());
  }
  return oldest;
}

bool TaskList::may_stall() const {
  const bool uses_dual = !dual_.empty() && (dual_.front()->is_preparing() || is_dual_turn());
  return std::ranges::any_of(main_, &MiningTask::may_stall) || (uses_dual && dual_.front()->may_stall());
}

void TaskList::describe(GpuStatus& main, GpuStatus& dual) const {
  main.is_building = std::ranges::any_of(main_, &MiningTask::is_preparing);
  main.dag_builds = dags_->builds();
  dual.is_building = main.is_building || std::ranges::any_of(dual_, &MiningTask::is_preparing);
  dual.obstacle = dual_obstacle_;
  if (dual.obstacle.empty() && input_.dual.job && !is_paired() &&
      std::ranges::any_of(main_, &MiningTask::is_ready))
    dual.obstacle = "it cannot run beside the main coin's kernels";
  main.is_paired = dual.is_paired = is_paired();
  for (const auto& task : main_) {
    main.tasks.push_back(task->status());
    main.tasks.back().is_warming_up |= is_balancing();
    if (task->has_guest() && dual_obstacle_.empty()) dual.tasks.push_back(task->guest_status());
  }
  if (!dual_.empty()) dual.settings = dual_.front()->status().settings;
  if (!has_passed_self_test()) return;
  main.settings = main.tasks.front().settings;
  if (dual.tasks.empty()) return;
  main.settings.dual_intensity = dual_intensity();
  if (balancer_.is_settled()) main.dual_fractions = {balancer_.fractions().main, balancer_.fractions().dual};
  if (main.is_paired) dual.settings = main.settings;
}

}  // namespace sluice
