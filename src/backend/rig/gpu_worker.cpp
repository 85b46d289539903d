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

// What `sluice tune --efficiency` has saved, unless the user has set a power limit or a core clock.
GpuSettings power_point_for(const Assignment& assignment) {
  const Algorithm* const algorithm = assignment.algorithm();
  const auto& points = assignment.device.power_points;
  const auto point = algorithm ? points.find(algorithm->name) : points.end();
  if (point == points.end()) return {};
  const GpuSettings own = assignment.settings.for_gpu(assignment.device.identity, *algorithm);
  return own.power_limit || own.core_clock ? GpuSettings{} : point->second;
}

GpuSettings gpu_settings_for(const Assignment& assignment) {
  if (!assignment.slot) return {};
  const Algorithm* const algorithm = assignment.algorithm();
  return assignment.settings.for_gpu(assignment.device.identity, algorithm ? *algorithm : default_algorithm())
      .over(power_point_for(assignment));
}

std::string first_line(const std::string& text) {
  return text.substr(0, text.find('\n'));
}

// Until the GPU's thread has turned to a new algorithm, the meter holds the old one's hashes.
void read_meter(const HashrateMeter& meter, const std::shared_ptr<JobSlot>& slot, GpuStatus& status) {
  if (!slot || slot->algorithm() == status.algorithm) {
    std::ranges::transform(hashrate_windows, status.rates.begin(),
                           [&](Seconds window) { return meter.rate(window); });
    status.recent_rate = meter.rate(Seconds{1});
    status.hashes = meter.total();
  }
  if (status.disabled) status.rates.fill(0.0);
}

// Its job is null if there is none, or if the slot has changed algorithm during this step.
MiningTask::Feed feed_of(const std::shared_ptr<JobSlot>& slot, const Algorithm* algorithm) {
  const JobPtr job = slot && algorithm ? slot->current() : nullptr;
  return {slot, job && job->algorithm == &algorithm->first() ? job : nullptr};
}

}  // namespace

Log only_problems(const Log& log) {
  return {[log](Level level, const std::string& line) {
            if (level == Level::warning || level == Level::error) log.write(level, line);
          },
          false};
}

const Algorithm* Assignment::algorithm() const {
  const Algorithm* const main = slot ? slot->algorithm() : nullptr;
  const Algorithm* const pair = dual_slot ? find_pair(main, dual_slot->algorithm()) : nullptr;
  return pair && settings.allows_pair(device.identity, *pair) ? pair : main;
}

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
  const std::scoped_lock lock(mutex_);
  assignment_ = std::make_shared<const Assignment>(std::move(assignment));
  status_.tasks.clear();
  dual_status_.tasks.clear();
  status_.is_next_trial_compiled = false;
  if (!assignment_->trials.is_running) status_.trial_failure.clear();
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
  if (assignment_->dual_slot) {
    GpuStatus dual = status;
    dual.algorithm = dual_status_.algorithm;
    dual.settings = dual_status_.settings;
    dual.batch_size = dual_status_.batch_size;
    dual.is_building = dual_status_.is_building;
    dual.tasks = dual_status_.tasks;
    dual.obstacle = dual_status_.obstacle;
    read_meter(dual_meter_, assignment_->dual_slot, dual);
    status.dual = std::make_shared<const GpuStatus>(std::move(dual));
  }
  read_meter(meter_, assignment_->slot, status);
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
  const bool has_trial_failed = setup_.is_trial && !status_.trial_failure.empty();
  const TaskList::Input input{.main = feed_of(current_->slot, setup_.algorithm),
                              .dual = feed_of(current_->dual_slot, setup_.dual),
                              .is_paused = is_paused,
                              .duty = status_.throttle.duty_cycle / 100.0,
                              .recheck_time = current_->settings.recheck_time,
                              .dual_intensity = dual_intensity_,
                              .dual_worth = current_->dual_worth};
  lock.unlock();

  const JobPtr& job = input.main.job;
  if (job && job->algorithm->needs_height) height_ = job->height;
  const bool waits_to_retry = retry_ && retry_->height == height_ && since(retry_->time) < time_between_tries;
  if (is_disabled) {
    release_driver();
  } else if (!is_paused && !has_trial_failed) {
    start_tasks(setup_.kernel && !waits_to_retry && (job || !setup_.algorithm->needs_height));
  }
  publish(tasks_ ? tasks_->update(input) : TaskList::Progress{});

  const std::optional<Clock::time_point> oldest = tasks_ ? tasks_->waiting_since() : std::nullopt;
  if (!oldest || std::exchange(waiting_since_, oldest) != oldest) beat(tasks_ && tasks_->may_stall());
  if (!tasks_) return idle_sleep;

  // Clock offsets are off for a DAG's build, where one wrong bit would spoil many hashes. They also go before
  // the load does, since a GPU that comes to rest passes through its highest clocks.
  monitor_.set_hashing(tasks_->is_hashing() && !tasks_->dags().is_building());
  tasks_->launch();
  return tasks_->poll_delay();
}

void GpuWorker::follow_assignment() {
  if (last_failure_ && since(*last_failure_) > time_to_prove_healthy) {
    log_.info("no failure for {}, so it tries its best settings again",
              format_duration(time_to_prove_healthy));
    forget_failures();
    stop_tasks();
    if (tasks_) tasks_->stop_dual();
  }
  std::unique_lock lock(mutex_);
  const Algorithm* const main = assignment_->slot ? assignment_->slot->algorithm() : nullptr;
  const Algorithm* const dual = assignment_->dual_slot ? assignment_->dual_slot->algorithm() : nullptr;
  const bool has_same_coins =
      main == (setup_.algorithm ? &setup_.algorithm->first() : nullptr) && dual == dual_status_.algorithm;
  if (assignment_ == current_ && has_same_coins && restarts_ == setup_.restarts) return;
  current_ = assignment_;
  if (current_->trials.next) beat(true);
  const opencl::Device& device = current_->device;
  const DeviceSettings& settings = current_->settings;
  const Algorithm* const algorithm = current_->algorithm();
  Setup setup{.algorithm = algorithm, .restarts = restarts_};
  KernelSettings wanted = settings.for_device(device.identity, algorithm ? *algorithm : default_algorithm());
  // The balance can change while the tasks run.
  dual_intensity_ = std::exchange(wanted.dual_intensity, std::nullopt);
  if (algorithm && settings.is_enabled(device.identity, *algorithm))
    setup.kernel = device.with_tuning(wanted, *algorithm);
  if (const Algorithm* const pair = find_pair(main, dual))
    dual_intensity_ = settings.for_device(device.identity, *pair).dual_intensity;
  if (dual && settings.is_enabled(device.identity, *dual) && dual_intensity_ != 0U) setup.dual = dual;
  status_.is_on_trial = setup.is_trial =
      current_->trials.is_running && current_->trials.algorithm == algorithm;
  setup.is_quiet = setup.is_trial || (setup_.is_quiet && current_->trials.algorithm == algorithm);
  if (std::exchange(dual_status_.algorithm, dual) != dual) dual_meter_ = {};
  const bool is_other_work = algorithm != setup_.algorithm || setup.kernel != setup_.kernel ||
                             setup.is_trial != setup_.is_trial || setup.is_quiet != setup_.is_quiet;
  const GpuSettings overclock = gpu_settings_for(*current_).only_clocks();
  if (std::exchange(overclock_, overclock) != overclock || algorithm != setup_.algorithm)
    status_.has_stock_clocks = false;
  if (is_other_work) status_.disabled = status_.hung;
  if (algorithm && std::exchange(status_.algorithm, &algorithm->first()) != &algorithm->first()) meter_ = {};
  lock.unlock();
  if (setup == setup_) return;

  if (algorithm && algorithm != setup_.algorithm && power_point_for(*current_) != GpuSettings{})
    log_.info("{}: using the power settings that `sluice tune --efficiency` has saved", algorithm->name);
  if (!current_->slot || setup.restarts != setup_.restarts) release_driver();
  if (is_other_work) stop_tasks();
  if (tasks_ && setup.dual != setup_.dual) tasks_->stop_dual();
  if (is_other_work) forget_failures();
  setup_ = std::move(setup);
  height_.reset();
  retry_.reset();
  recovery_.has_passed_before = false;
  set_obstacle(!algorithm || setup_.kernel ? "" : fmt::format("disabled for {}", algorithm->name));
}

void GpuWorker::start_tasks(bool starts_main) {
  starts_main &= !tasks_ || !tasks_->has_main();
  const bool starts_dual = setup_.dual && (!tasks_ || !tasks_->has_dual());
  if (!starts_main && !starts_dual) return;
  beat(true);
  const opencl::Device& device = current_->device;
  if (!tasks_) {
    tasks_.emplace(opencl::GpuContext(device, services_.programs, opencl::CacheUse::normal, log_),
                   std::make_shared<opencl::DagCache>(services_.light_caches),
                   MiningTask::Options{services_.verifier, checks_, services_.options.probe_interval,
                                       device.identity.index});
  }
  tasks_->dags().set_stagger(current_->dag_stagger);
  if (starts_dual) {
    // The user's other settings are meant for the main coin's kernels.
    const KernelSettings wanted{.launch_time =
                                    current_->settings.for_device(device.identity, *setup_.dual).launch_time};
    tasks_->start_dual({device, *setup_.dual, wanted, log_, recovery_.restarts});
  }
  if (starts_main) {
    tasks_->start_main(
        {device, *setup_.algorithm, current_->settings.for_device(device.identity, *setup_.algorithm),
         setup_.is_trial   ? Log()
         : setup_.is_quiet ? only_problems(log_)
                           : log_,
         recovery_.restarts},
        setup_.kernel.value().threads.value_or(1));
  }
}

// True once the kernels of the next trial are in the cache.
bool GpuWorker::precompile() {
  const auto& [algorithm, is_running, next] = current_->trials;
  if (!next || algorithm != setup_.algorithm || !tasks_ || !tasks_->has_passed_self_test()) return false;
  const opencl::Device& device = current_->device;
  return precompiler_.compile(
      tasks_->gpu(), {device, *algorithm, current_->settings.for_device(device.identity, *algorithm), Log()},
      *next, height_);
}

void GpuWorker::stop_tasks() {
  if (!tasks_) return;
  beat(tasks_->may_stall());
  monitor_.set_hashing(false);
  tasks_->stop_main();
}

void GpuWorker::release_driver() {
  stop_tasks();
  tasks_.reset();
}

void GpuWorker::publish(const TaskList::Progress& progress) {
  if (tasks_ && tasks_->has_passed_self_test()) {
    has_mined_ = recovery_.has_passed_before = true;
    if (std::exchange(retry_, std::nullopt)) set_obstacle("");
  }
  const bool is_next_trial_compiled = precompile();
  const std::scoped_lock lock(mutex_);
  const auto count = [](const opencl::Finished& launch, double hashes, std::uint32_t batch_size,
                        HashrateMeter& meter, GpuStatus& status) {
    if (!launch.batch->job) return;
    meter.add(launch.start, launch.end, hashes);
    status.batch_size = batch_size;
  };
  for (const opencl::Finished& it : progress.dual_alone)
    count(it, it.hashes, it.batch->count, dual_meter_, dual_status_);
  for (const opencl::Finished& it : progress.main) {
    count(it, it.hashes, it.batch->count, meter_, status_);
    const std::uint32_t guest_hashes = it.guest_result.guest_hashes;
    if (it.guest) count(it, guest_hashes, guest_hashes, dual_meter_, dual_status_);
  }
  if (assignment_ != current_) return;
  status_.is_next_trial_compiled = is_next_trial_compiled;
  for (GpuStatus* const status : {&status_, &dual_status_}) {
    status->tasks.clear();
    status->is_building = status->is_paired = false;
    status->dual_fractions.reset();
  }
  dual_status_.obstacle.clear();
  if (tasks_) tasks_->describe(status_, dual_status_);
  if (dual_status_.algorithm && !setup_.dual)
    dual_status_.obstacle = "the settings turn the second coin off on this GPU";
}

void GpuWorker::beat(bool may_stall) {
  may_stall |= current_->trials.next.has_value();  // Some drivers hold up all launches while they compile.
  seconds_to_answer_ = current_->settings.hang_timeout.count() * (may_stall ? slow_work_factor : 1);
}

void GpuWorker::end_trial(const std::exception& error) {
  const Fault fault = fault_of(error);
  std::unique_lock lock(mutex_);
  if (assignment_->trials.is_running) status_.trial_failure = first_line(error.what());
  lock.unlock();
  if (fault == Fault::no_program || fault == Fault::unsuitable_work) return stop_tasks();
  release_driver();
  beat(true);
  services_.stop.wait_for(current_->settings.defaults.rest_after_reset);
}

void GpuWorker::recover(const std::exception& error) {
  if (setup_.is_trial) return end_trial(error);
  const Fault fault = fault_of(error);
  std::unique_lock lock(mutex_);
  recovery_.is_overclocked = overclock_ != GpuSettings{} && !status_.has_stock_clocks;
  recovery_.was_mining = tasks_ && tasks_->has_passed_self_test();
  recovery_.kernel_follows_height = setup_.algorithm && setup_.algorithm->needs_height;
  recovery_.is_first_work =
      !has_mined_ && setup_.algorithm && &setup_.algorithm->first() == current_->slot->expected();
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
      disable(reason, false);
      return release_driver();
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
