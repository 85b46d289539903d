#include "backend/rig/worker.h"

#include <fmt/format.h>
#include "backend/opencl/search/self_test.h"
#include "base/text.h"

namespace sluice {
namespace {

constexpr Seconds idle_sleep{0.1};
constexpr Seconds first_back_off{1};
constexpr Seconds time_to_prove_healthy{600};

}  // namespace

Worker::Worker(Workshop& workshop, Card& gpu, std::uint32_t number)
    : workshop_(workshop),
      gpu_(gpu),
      number_(number),
      log_(number == 0 ? gpu.log() : gpu.log().named(fmt::format("thread {}", number + 1))),
      heartbeat_(workshop.settings.devices.hang_timeout),
      thread_([this] { run(); }) {}

void Worker::check_heartbeat() {
  if (heartbeat_.has_stopped())
    retire("it has stopped answering. Its driver may need a reboot", CardLoss::hung);
}

void Worker::run() {
  while (!workshop_.stop.requested() && !gpu_.is_retired()) {
    try {
      step();
    } catch (const Interrupted&) {
      // By a stop, or by a job that wants other work.
    } catch (const opencl::ClError& error) {
      recover(error);
    } catch (const opencl::WrongAnswer& error) {
      // If it was never right, every kernel has been tried already.
      has_worked_ ? recover(error) : retire(error.what(), CardLoss::failed);
    } catch (const UsageError& error) {
      retire(error.what(), CardLoss::bad_settings);
    } catch (const std::exception& error) {
      retire(error.what(), CardLoss::failed);
    }
  }
  close();
}

void Worker::step() {
  if (failures_ > 0 && since(last_failure_) > time_to_prove_healthy) {
    log_.info("no failure for {}, so it goes back to its full size", format_duration(time_to_prove_healthy));
    failures_ = 0;
    close();
  }
  const JobPtr job = workshop_.board.current();
  const Algorithm* wanted = job ? job->algorithm : algorithm_;
  if (const Algorithm* expected = workshop_.settings.expected; !wanted && expected && !expected->needs_height)
    wanted = expected;
  // A build takes long enough for another job to come, so the step ends with it.
  if (wanted != algorithm_) return open(*wanted, job ? job->height : std::nullopt);
  if (!feeder_) heartbeat_.beat();
  workshop_.board.wait(job, feeder_ ? feeder_->advance(job) : idle_sleep);
}

void Worker::open(const Algorithm& algorithm, std::optional<std::uint64_t> height) {
  close();
  heartbeat_.beat_before_slow_work();
  const DeviceSettings& settings = workshop_.settings.devices;
  const KernelSettings wanted = settings.for_device(gpu_.device().identity, algorithm);
  if (!settings.is_enabled(gpu_.device().identity, algorithm)) {
    if (number_ == 0) log_.info("disabled for {}", algorithm.name);
  } else if (number_ < opencl::threads_for(gpu_.device(), algorithm, settings)) {
    auto searcher = opencl::open_searcher(
        {.device = gpu_.device(),
         .algorithm = algorithm,
         .wanted = wanted,
         .cache = workshop_.cache,
         .log = log_,
         .stop = workshop_.stop,
         .height = height,
         .failures = failures_,
         .build_control = {.newest_job = [this] { return workshop_.board.current(); },
                           .on_progress = [this] { heartbeat_.beat_before_slow_work(); },
                           .delay = gpu_.rank() * settings.dataset_stagger,
                           .light_caches = workshop_.light_caches}});
    gpu_.set_settings(searcher->plan().settings());
    feeder_.emplace(Feeder::Post{workshop_, gpu_, number_, heartbeat_, log_}, std::move(searcher),
                    settings.for_card(gpu_.device().identity, algorithm).duty_cycle);
    has_worked_ = true;
  }
  algorithm_ = &algorithm;
}

void Worker::close() {
  feeder_.reset();
  algorithm_ = nullptr;
}

void Worker::recover(const std::exception& error) {
  gpu_.count_error();
  if (++failures_ > max_retries) {
    return retire(fmt::format("{}, and {} new starts did not help", error.what(), max_retries),
                  CardLoss::failed);
  }
  const Seconds pause = first_back_off * (1U << (failures_ - 1));
  log_.error("{}. In {} it starts again, with a new context and half the batch (try {} of {})", error.what(),
             format_duration(pause), failures_, max_retries);
  heartbeat_.beat();
  close();
  heartbeat_.beat_before_slow_work();
  workshop_.stop.wait_for(pause);
  last_failure_ = Clock::now();
}

void Worker::retire(std::string_view reason, CardLoss loss) {
  if (!gpu_.retire(loss)) return;
  log_.write_lines(Level::error, reason);
  if (loss != CardLoss::bad_settings) log_.error("retired");
  workshop_.events.on_gpu_lost(loss);
}

}  // namespace sluice
