#include "backend/rig/worker.h"

#include <fmt/format.h>

#include <algorithm>
#include <new>
#include <utility>

#include "backend/opencl/search/self_test.h"
#include "base/errors.h"
#include "base/text.h"

namespace sluice {
namespace {

constexpr Seconds idle_sleep{0.1};
constexpr Seconds first_back_off{1};
constexpr Seconds time_to_prove_healthy{600};
constexpr Seconds time_between_tries{300};

}  // namespace

Worker::Worker(Rig& rig, Card& gpu, std::uint32_t number)
    : rig_(rig),
      gpu_(gpu),
      number_(number),
      log_(number == 0 ? gpu.log() : gpu.log().named(fmt::format("thread {}", number + 1))),
      heartbeat_(gpu.orders()->settings.hang_timeout),
      thread_([this] { run(); }) {}

void Worker::check_heartbeat() {
  if (heartbeat_.has_stopped())
    retire("it has stopped answering. Its driver may need a reboot", GpuLoss::hung);
}

void Worker::run() {
  while (!rig_.stopping().requested()) {
    try {
      step();
    } catch (const Interrupted&) {
      // By a stop, or by a job that wants other work.
    } catch (const opencl::ClError& error) {
      recover(error, error.code() == CL_MEM_OBJECT_ALLOCATION_FAILURE);
    } catch (const opencl::WrongAnswer& error) {
      // A self-test that fails has been through every kernel already.
      const bool is_at_fault = feeder_ || (is_proven_ && !task_.algorithm->needs_height);
      is_at_fault ? recover(error) : stumble(error);
    } catch (const NoDeviceError& error) {
      stand_by(error.what());
    } catch (const UsageError& error) {
      stand_by(error.what());
    } catch (const opencl::BuildError& error) {
      stumble(error);
    } catch (const opencl::WorkGroupTooLarge& error) {
      stumble(error);
    } catch (const std::exception& error) {
      recover(error, dynamic_cast<const std::bad_alloc*>(&error) != nullptr);
    }
    building_.reset();
  }
  close();
}

void Worker::step() {
  take_orders();
  if (last_failure_ && since(*last_failure_) > time_to_prove_healthy) {
    log_.info("no failure for {}, so it tries its best settings again",
              format_duration(time_to_prove_healthy));
    failures_ = 0;
    last_failure_.reset();
    close();
  }
  const JobPtr job = task_.algorithm ? orders_->board->current() : nullptr;
  if (job && job->algorithm != task_.algorithm) return;  // It has only just come.
  if (job && job->algorithm->needs_height) height_ = job->height;
  // A build takes long enough for another job to come, so the step ends with it.
  if (may_open(job)) return open();
  if (!feeder_) heartbeat_.beat();
  const Seconds poll_delay = feeder_ ? feeder_->advance(*orders_, job) : idle_sleep;
  if (!orders_->board) return rig_.stopping().sleep(poll_delay);
  orders_->board->wait(task_.algorithm ? job : orders_->board->current(), poll_delay);
}

void Worker::take_orders() {
  std::shared_ptr<const Orders> orders = gpu_.orders();
  const Algorithm* const algorithm =
      orders->board && !gpu_.is_disabled() ? orders->board->algorithm() : nullptr;
  const std::uint64_t restarts = gpu_.restarts();
  if (orders == orders_ && algorithm == task_.algorithm && restarts == task_.restarts) return;
  orders_ = std::move(orders);
  heartbeat_.set_timeout(orders_->settings.hang_timeout);
  Task task{algorithm, algorithm ? orders_->shape_for(*algorithm) : std::nullopt, restarts};
  if (task == task_) return;

  close();
  task_ = std::move(task);
  height_.reset();
  setback_.reset();
  is_proven_ = false;
  if (!algorithm) {
    failures_ = 0;
    last_failure_.reset();
    return;
  }
  gpu_.turn_to(*algorithm, task_.threads());
  tell_obstacle(Level::info, task_.shape ? "" : fmt::format("disabled for {}", algorithm->name));
}

bool Worker::may_open(const JobPtr& job) const {
  if (feeder_ || !task_.shape || number_ >= task_.threads()) return false;
  if (setback_ && setback_->height == height_ && since(setback_->time) < time_between_tries) return false;
  return (job || !task_.algorithm->needs_height) && gpu_.rest().pause_reason.empty();
}

void Worker::open() {
  const auto on_progress = [this] {
    heartbeat_.beat_before_slow_work();
    if (!building_) building_ = gpu_.building();
  };
  const auto newest_job = [this] {
    const std::shared_ptr<JobSlot> board = gpu_.orders()->board;
    return board ? board->current() : nullptr;
  };
  on_progress();
  auto searcher = opencl::open_searcher(
      {.device = orders_->device,
       .algorithm = *task_.algorithm,
       .wanted = orders_->settings.for_device(orders_->device.identity, *task_.algorithm),
       .cache = rig_.cache(),
       .log = log_,
       .stop = rig_.stopping(),
       .height = height_,
       .failures = failures_,
       .build_control = {.newest_job = newest_job,
                         .on_progress = on_progress,
                         .delay = orders_->rank * orders_->settings.dataset_stagger,
                         .steady_clocks = [&gpu = gpu_] { return gpu.monitor().hold_offsets(); },
                         .light_caches = rig_.light_caches()}});
  gpu_.set_settings(searcher->plan().settings());
  tell_obstacle(Level::info, "");
  setback_.reset();
  feeder_.emplace(rig_, gpu_, number_, heartbeat_, log_, std::move(searcher));
  has_worked_ = is_proven_ = true;
}

void Worker::close() {
  gpu_.monitor().set_hashing(number_, false);
  feeder_.reset();
}

void Worker::recover(const std::exception& error, bool is_short_of_memory) {
  gpu_.count_error();
  if (++failures_ > max_retries) {
    const std::string reason = fmt::format("{}, and {} new starts did not help", error.what(), max_retries);
    return is_short_of_memory ? stand_by(reason) : retire(reason, GpuLoss::failed);
  }
  const Seconds pause = std::max<Seconds>(first_back_off * (1U << (failures_ - 1)),
                                          orders_->settings.defaults.rest_after_reset);
  log_.error("{}. In {} it starts again, with a new context and half the batch (try {} of {})", error.what(),
             format_duration(pause), failures_, max_retries);
  heartbeat_.beat();
  close();
  heartbeat_.beat_before_slow_work();
  rig_.stopping().wait_for(pause);
  last_failure_ = Clock::now();
}

// For a program that does not build, or gives wrong answers.
void Worker::stumble(const std::exception& error) {
  // A new height has brought it. Opening again takes it through the fallbacks that the first one had.
  if (feeder_) {
    log_.write_lines(Level::warning, error.what());
    close();
    last_failure_ = Clock::now();
    rig_.stopping().wait_for(first_back_off);
    return;
  }
  const bool is_hopeless =
      !has_worked_ && task_.algorithm == orders_->board->expected() && !task_.algorithm->needs_height;
  is_hopeless ? retire(error.what(), GpuLoss::failed) : stand_by(error.what());
}

void Worker::stand_by(const std::string& reason) {
  if (!rig_.options().awaits_other_work) return retire(reason, GpuLoss::failed);
  close();
  // The work was at fault, so what led here does not count against the GPU.
  failures_ = 0;
  last_failure_.reset();
  setback_ = Setback{height_};
  tell_obstacle(Level::error, reason);
}

// An empty one ends it.
void Worker::tell_obstacle(Level level, const std::string& obstacle) {
  if (!gpu_.set_obstacle(number_, obstacle.substr(0, obstacle.find('\n')))) return;
  const Log log = number_ == 0 && task_.threads() > 1 ? log_.named("thread 1") : log_;
  log.write_lines(level, obstacle.empty() ? "resumed" : "idle: " + obstacle);
  if (level == Level::error) log.info("it waits for work that it can do");
}

void Worker::retire(const std::string& reason, GpuLoss loss) {
  if (!gpu_.retire(loss, reason.substr(0, reason.find('\n')))) return;
  log_.write_lines(Level::error, "retired: " + reason);
  rig_.options().on_gpu_lost(loss);
}

}  // namespace sluice
