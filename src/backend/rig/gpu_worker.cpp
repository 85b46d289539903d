#include "backend/rig/gpu_worker.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.h"

namespace sluice {
namespace {

constexpr Seconds idle_sleep{0.05};
constexpr Seconds first_back_off{1};
constexpr Seconds time_to_prove_healthy{600};
constexpr Seconds time_between_tries{300};
constexpr double slow_work_factor = 20;  // A compile may take so many times `hang-timeout`.

GpuSettings gpu_settings_for(const Assignment& assignment) {
  if (!assignment.slot) return {};
  const Algorithm* const algorithm = assignment.slot->algorithm();
  return assignment.settings.for_gpu(assignment.device.identity,
                                     algorithm ? *algorithm : default_algorithm());
}

std::string first_line(const std::string& text) {
  return text.substr(0, text.find('\n'));
}

}  // namespace

GpuWorker::GpuWorker(Assignment assignment, RigServices& services, const Log& log)
    : services_(services),
      device_(std::make_shared<const opencl::Device>(assignment.device)),
      log_(log.named(device_->label())),
      monitor_(services.host, device_->identity.pci_address, gpu_settings_for(assignment).without_controls(),
               log_),
      seconds_to_answer_(slow_work_factor * assignment.settings.hang_timeout.count()),
      assignment_(std::make_shared<const Assignment>(std::move(assignment))),
      status_{.index = device_->identity.index, .device = device_, .throttle = {.pause_reason = "starting"}},
      thread_([this] { run(); }) {}

bool GpuWorker::is_assigned() const {
  const std::scoped_lock lock(mutex_);
  return assignment_->slot != nullptr;
}

void GpuWorker::assign(Assignment assignment) {
  std::unique_lock lock(mutex_);
  assignment_ = std::make_shared<const Assignment>(std::move(assignment));
  status_.tasks.clear();
  lock.unlock();
  enable();
}

void GpuWorker::set_throttle(ThrottleState throttle, bool is_released) {
  const std::scoped_lock lock(mutex_);
  status_.throttle = std::move(throttle);
  const GpuSettings wanted = gpu_settings_for(*assignment_);
  monitor_.configure(is_released                ? wanted.without_controls()
                     : status_.has_stock_clocks ? wanted.without_clocks()
                                                : wanted);
}

void GpuWorker::restart() {
  const std::scoped_lock lock(mutex_);
  ++restarts_;
}

void GpuWorker::enable() {
  const std::scoped_lock lock(mutex_);
  if (!status_.disabled || status_.hung) return;
  status_.disabled = false;
  ++restarts_;
}

void GpuWorker::count_time(Seconds time) {
  // If the GPU's thread has just set a new time, that one stands.
  double left = seconds_to_answer_;
  if (seconds_to_answer_.compare_exchange_strong(left, left - time.count()) && left < 0)
    disable("it has stopped answering. Its driver may need a reboot", true);
}

GpuStatus GpuWorker::status() const {
  const std::scoped_lock lock(mutex_);
  GpuStatus status = status_;
  status.reading = monitor_.reading();
  status.checked = checks_->checked;
  status.wrong = checks_->wrong;
  // Until the GPU's thread has turned to a new algorithm, the meter holds the old one's hashes.
  if (!assignment_->slot || assignment_->slot->algorithm() == status.algorithm) {
    std::ranges::transform(hashrate_windows, status.rates.begin(),
                           [&](Seconds window) { return meter_.rate(window); });
    status.recent_rate = meter_.rate(Seconds{1});
    status.hashes = meter_.total();
  }
  if (status.disabled) status.rates.fill(0.0);
  return status;
}

void GpuWorker::run() {
  for (Seconds delay{}; !services_.stop.wait_for(delay);) {
    try {
      delay = step();
    } catch (const std::exception& error) {
      recover(error);
    }
  }
  release_driver();
}

Seconds GpuWorker::step() {
  follow_assignment();
  std::unique_lock lock(mutex_);
  const bool is_paused = !status_.throttle.pause_reason.empty(), is_disabled = status_.disabled;
  duty_cycle_.set(status_.throttle.duty_cycle / 100.0);
  lock.unlock();

  const JobPtr job = setup_.algorithm ? current_->slot->current() : nullptr;
  if (job && job->algorithm != setup_.algorithm) return {};  // The job changed algorithm during this step.
  if (job && job->algorithm->needs_height) height_ = job->height;
  const bool waits_to_retry = retry_ && retry_->height == height_ && since(retry_->time) < time_between_tries;
  if (is_disabled) {
    release_driver();
  } else if (tasks_.empty() && setup_.kernel && !is_paused && !waits_to_retry &&
             (job || !setup_.algorithm->needs_height)) {
    start_tasks();
  }

  std::vector<opencl::Finished> launches;
  for (const auto& task : tasks_) {
    for (opencl::Finished& launch :
         task->update({current_->slot, job, is_paused, duty_cycle_.share(tasks_.size()),
                       current_->settings.recheck_time})) {
      duty_cycle_.count_launch(launch.busy, launch.end);
      launches.push_back(std::move(launch));
    }
  }
  publish(launches);

  const bool is_building_dag = dags_ && dags_->is_building();
  std::optional<Clock::time_point> oldest = dags_ ? dags_->waiting_since() : std::nullopt;
  for (const auto& task : tasks_) oldest = earlier(oldest, task->waiting_since());
  if (!oldest || std::exchange(waiting_since_, oldest) != oldest)
    beat(std::ranges::any_of(tasks_, &MiningTask::may_stall));

  // Clock offsets are off for a DAG's build, where one wrong bit would spoil many hashes. They also go before
  // the load does, since a GPU that comes to rest passes through its highest clocks.
  const bool is_hashing = !is_paused && std::ranges::any_of(tasks_, &MiningTask::is_ready);
  monitor_.set_hashing(is_hashing && !is_building_dag);
  if (dags_) dags_->advance(!is_paused);
  if (!is_paused) duty_cycle_.launch(tasks_, Clock::now());

  Seconds delay = idle_sleep;
  const Seconds rest = duty_cycle_.rest_left(Clock::now());
  if (is_hashing && rest > Seconds{0}) delay = std::min(delay, rest);
  for (const auto& task : tasks_) {
    const bool is_resting = (is_paused || rest > Seconds{0}) && !task->is_on_gpu() && !task->is_preparing();
    if (!is_resting) delay = std::min(delay, task->poll_delay());
  }
  return delay;
}

void GpuWorker::follow_assignment() {
  if (last_failure_ && since(*last_failure_) > time_to_prove_healthy) {
    log_.info("no failure for {}, so it tries its best settings again",
              format_duration(time_to_prove_healthy));
    forget_failures();
    stop_tasks();
  }
  std::unique_lock lock(mutex_);
  const Algorithm* const algorithm = assignment_->slot ? assignment_->slot->algorithm() : nullptr;
  if (assignment_ == current_ && algorithm == setup_.algorithm && restarts_ == setup_.restarts) return;
  current_ = assignment_;
  const auto& [device, slot, settings, dag_stagger] = *current_;
  Setup setup{.algorithm = algorithm, .restarts = restarts_};
  if (algorithm && settings.is_enabled(device.identity, *algorithm))
    setup.kernel = device.with_tuning(settings.for_device(device.identity, *algorithm), *algorithm);
  const bool is_other_work = algorithm != setup_.algorithm || setup.kernel != setup_.kernel;
  const GpuSettings overclock = gpu_settings_for(*current_).only_clocks();
  if (std::exchange(overclock_, overclock) != overclock || algorithm != setup_.algorithm)
    status_.has_stock_clocks = false;
  if (is_other_work) status_.disabled = status_.hung;
  if (algorithm && std::exchange(status_.algorithm, algorithm) != algorithm) meter_ = {};
  lock.unlock();
  if (setup == setup_) return;

  if (!algorithm || setup.restarts != setup_.restarts) release_driver();
  stop_tasks();
  if (is_other_work) forget_failures();
  setup_ = std::move(setup);
  height_.reset();
  retry_.reset();
  recovery_.has_passed_before = false;
  set_obstacle(!algorithm || setup_.kernel ? "" : fmt::format("disabled for {}", algorithm->name));
}

void GpuWorker::start_tasks() {
  beat(true);
  const auto& [device, slot, settings, dag_stagger] = *current_;
  if (!gpu_) {
    gpu_.emplace(device, services_.programs, opencl::CacheUse::normal, log_);
    dags_ = std::make_shared<opencl::DagCache>(services_.light_caches);
  }
  dags_->set_stagger(dag_stagger);
  for (std::uint32_t thread = 0; thread < setup_.kernel.value().threads.value_or(1); ++thread) {
    tasks_.push_back(std::make_unique<MiningTask>(
        *gpu_, dags_,
        opencl::SearcherRequest{.device = device,
                                .algorithm = *setup_.algorithm,
                                .wanted = settings.for_device(device.identity, *setup_.algorithm),
                                .log = thread == 0 ? log_ : log_.named(fmt::format("thread {}", thread + 1)),
                                .failures = recovery_.restarts},
        MiningTask::Options{services_.verifier, checks_, services_.options.probe_interval,
                            device.identity.index}));
  }
}

// This waits for the launches and the compiles that are under way.
void GpuWorker::stop_tasks() {
  if (tasks_.empty()) return;
  beat(std::ranges::any_of(tasks_, &MiningTask::may_stall));
  monitor_.set_hashing(false);
  tasks_.clear();
}

void GpuWorker::release_driver() {
  stop_tasks();
  dags_.reset();
  gpu_.reset();
}

void GpuWorker::publish(const std::vector<opencl::Finished>& launches) {
  if (std::ranges::any_of(tasks_, &MiningTask::has_passed_self_test)) {
    has_mined_ = recovery_.has_passed_before = true;
    if (std::exchange(retry_, std::nullopt)) set_obstacle("");
  }
  const std::scoped_lock lock(mutex_);
  for (const opencl::Finished& launch : launches) {
    if (!launch.batch->job) continue;
    meter_.add(launch.start, launch.end, launch.hashes);
    status_.batch_size = launch.batch->count;
  }
  status_.is_building = std::ranges::any_of(tasks_, &MiningTask::is_preparing);
  status_.dag_builds = dags_ ? dags_->builds() : 0;
  if (assignment_ != current_) return;
  status_.tasks.clear();
  for (const auto& task : tasks_) status_.tasks.push_back(task->status());
  if (!tasks_.empty() && tasks_.front()->has_passed_self_test())
    status_.settings = status_.tasks.front().settings;
}

void GpuWorker::beat(bool may_stall) {
  seconds_to_answer_ = current_->settings.hang_timeout.count() * (may_stall ? slow_work_factor : 1);
}

void GpuWorker::recover(const std::exception& error) {
  const Fault fault = fault_of(error);
  std::unique_lock lock(mutex_);
  recovery_.is_overclocked = overclock_ != GpuSettings{} && !status_.has_stock_clocks;
  recovery_.was_mining = std::ranges::any_of(tasks_, &MiningTask::has_passed_self_test);
  recovery_.kernel_follows_height = setup_.algorithm && setup_.algorithm->needs_height;
  recovery_.is_first_work = !has_mined_ && current_->slot && setup_.algorithm == current_->slot->expected();
  recovery_.awaits_other_work = services_.options.awaits_other_work;
  const Recovery recovery = choose_recovery(recovery_, fault);
  const bool has_given_up =
      recovery_.restarts == RecoveryState::max_restarts && fault != Fault::unsuitable_work;
  if (recovery == Recovery::restart || has_given_up) ++status_.errors;
  status_.has_stock_clocks |= recovery == Recovery::use_stock_clocks;
  lock.unlock();

  const std::string reason =
      has_given_up ? fmt::format("{}, and {} restarts did not help", error.what(), recovery_.restarts)
                   : error.what();
  Seconds delay = std::max<Seconds>(first_back_off, current_->settings.defaults.rest_after_reset);
  switch (recovery) {
    case Recovery::restart:
      delay = std::max<Seconds>(delay, first_back_off * (1U << recovery_.restarts++));
      log_.error("{}. In {} it starts again, with a new context and half the batch (try {} of {})", reason,
                 format_duration(delay), recovery_.restarts, RecoveryState::max_restarts);
      release_driver();
      break;
    case Recovery::use_stock_clocks:
      log_.write_lines(Level::error, reason);
      forget_failures();
      release_driver();
      break;
    case Recovery::recompile:
      log_.write_lines(Level::warning, reason);
      delay = first_back_off;
      stop_tasks();
      break;
    case Recovery::stand_by:
      // The work was at fault, so what led here does not count against the GPU.
      forget_failures();
      retry_ = RetryState{height_};
      set_obstacle(reason);
      return fault == Fault::out_of_memory ? release_driver() : stop_tasks();
    case Recovery::disable:
      forget_failures();
      return disable(reason, false);
  }
  beat(true);
  services_.stop.wait_for(delay);
  if (recovery != Recovery::use_stock_clocks) last_failure_ = Clock::now();
}

void GpuWorker::forget_failures() {
  recovery_.restarts = 0;
  last_failure_.reset();
}

// An empty one ends it. The rig logs the first line, and any further lines are a compiler's.
void GpuWorker::set_obstacle(const std::string& obstacle) {
  const std::scoped_lock lock(mutex_);
  const std::string line = first_line(obstacle);
  if (std::exchange(status_.obstacle, line) != line && line != obstacle)
    log_.write_lines(Level::error, obstacle);
}

void GpuWorker::disable(const std::string& reason, bool hangs) {
  const std::scoped_lock lock(mutex_);
  // The failure of work that has since been replaced says nothing of the new work.
  if (status_.hung || (!hangs && assignment_ != current_)) return;
  status_.disabled = true;
  status_.hung = hangs;
  status_.disabled_reason = first_line(reason);
  if (status_.disabled_reason != reason) log_.write_lines(Level::error, reason);
}

}  // namespace sluice
