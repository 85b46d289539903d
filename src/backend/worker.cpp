#include "backend/worker.h"

#include "backend/opencl/proof.h"

namespace sluice {
namespace {

constexpr Seconds idle_sleep{0.1};

}  // namespace

Worker::Worker(Workshop& workshop, Gpu& gpu, std::uint32_t number)
    : workshop_(workshop),
      gpu_(gpu),
      number_(number),
      log_(number == 0 ? gpu.log() : gpu.log().named(fmt::format("thread {}", number + 1))),
      thread_([this] { run(); }) {}

void Worker::run() {
  try {
    mine();
  } catch (const Interrupted&) {
    // The program is ending.
  } catch (const UsageError& error) {
    give_up(error, ExitStatus::bad_usage);
  } catch (const std::exception& error) {
    give_up(error, ExitStatus::no_device);
  }
  searcher_.reset();
}

void Worker::mine() {
  if (workshop_.settings.expected) open(*workshop_.settings.expected);
  while (!workshop_.stop.requested() && !gpu_.is_retired()) {
    if (const JobPtr job = workshop_.board.current(); job != job_) {
      follow(job);
      continue;  // A build takes long enough for another job to come.
    }
    if (searcher_) {
      for (const opencl::Finished& launch : searcher_->advance()) collect(launch);
      while (has_nonces_ && searcher_->wants_batch()) begin_batch();
    }
    workshop_.board.wait(job_, searcher_ && !searcher_->is_idle() ? searcher_->patience() : idle_sleep);
  }
}

void Worker::follow(const JobPtr& job) {
  const bool voids_work = job_ && (!job || job->generation != job_->generation);
  if (job && job_ && job->height != job_->height) next_probe_ = {};  // A height may bring a new program.
  job_ = job;
  has_nonces_ = job != nullptr;
  if (voids_work && searcher_) {
    searcher_->abandon();
    const auto lost = losses_.count_new_job();
    if (lost && loss_warning_.allows()) {
      log_.warning(
          "{:.0f}% of the work is lost, because new jobs come before a batch ends. A lower intensity helps",
          100 * *lost);
    }
  }
  if (job && job->algorithm != algorithm_) open(*job->algorithm);
}

void Worker::open(const Algorithm& algorithm) {
  searcher_.reset();
  algorithm_ = &algorithm;
  losses_ = {};
  next_probe_ = {};
  const DeviceSettings& settings = workshop_.settings.devices;
  const GpuSettings wanted = settings.for_device(gpu_.device().identity, algorithm);
  if (!settings.is_enabled(gpu_.device().identity, algorithm)) {
    if (number_ == 0) log_.info("disabled for {}", algorithm.name);
  } else if (number_ < wanted.threads.value_or(1)) {
    searcher_ = opencl::open_searcher({.device = gpu_.device(),
                                       .algorithm = algorithm,
                                       .wanted = wanted,
                                       .cache = workshop_.cache,
                                       .log = log_,
                                       .stop = workshop_.stop});
  }
}

void Worker::begin_batch() {
  const auto nonces = job_->nonces->take(searcher_->next_batch_size());
  has_nonces_ = nonces.has_value();
  if (!nonces) return log_.warning("every nonce of job {} has been tried; waiting for the next", job_->id);
  const auto count = static_cast<std::uint32_t>(nonces->count);
  // The last hash lies at the highest address, where a fault of layout or allocation shows first.
  const bool is_first = next_probe_ == Clock::time_point{};
  searcher_->begin({.input = job_->input_for(nonces->roll, nonces->first),
                    .height = job_->height.value_or(0),
                    .count = count,
                    .target = job_->target.top_bits(),
                    .probe = is_first ? count - 1 : static_cast<std::uint32_t>(random_integer() % count),
                    .job = job_,
                    .nonces = *nonces});
}

void Worker::collect(const opencl::Finished& launch) {
  const opencl::Batch& batch = *launch.batch;
  gpu_.count_launch(launch.start, launch.end, launch.hashes, batch.count);
  losses_.count_work(launch.hashes);
  if (!launch.result) return;
  if (!launch.result->probe) throw opencl::WrongAnswer("a batch ended without a result");
  if (!workshop_.board.is_live(*batch.job)) return;
  losses_.count_kept(batch.count);
  pass_on(batch, *launch.result);
  workshop_.events.on_batch({.gpu = gpu_.index(),
                             .thread = number_,
                             .start = launch.batch_start,
                             .end = launch.end,
                             .hashes = batch.count});
}

void Worker::pass_on(const opencl::Batch& batch, const opencl::BatchResult& result) {
  const auto verify = [&](const opencl::Found& found, bool is_probe) {
    if (found.index >= batch.count) throw opencl::WrongAnswer("a result lies outside its batch");
    const Share share{batch.job, batch.nonces.roll, batch.nonces.first + found.index, found.digest,
                      gpu_.index()};
    return workshop_.verifier.submit({.gpu = &gpu_, .share = share, .is_probe = is_probe});
  };
  if (Clock::now() >= next_probe_) {
    verify(*result.probe, true);
    next_probe_ = after(workshop_.settings.probe_interval);
  }
  std::uint32_t unchecked = 0;
  for (const opencl::Found& found : result.found) unchecked += verify(found, false) ? 0 : 1;
  if (result.overflow + unchecked > 0 && overflow_warning_.allows()) {
    log_.warning(
        "{} results were lost: {}. The difficulty is far too low for this device",
        result.overflow + unchecked,
        result.overflow > 0 ? "a batch found more than its buffer holds" : "the CPU cannot check so many");
  }
}

void Worker::give_up(const std::exception& error, ExitStatus status) {
  if (!gpu_.retire()) return;
  log_.write_lines(Level::error, error.what());
  workshop_.events.on_gpu_lost(gpu_.index(), status);
}

}  // namespace sluice
