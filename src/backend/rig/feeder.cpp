#include "backend/rig/feeder.h"

#include <fmt/format.h>

#include <utility>
#include <vector>

#include "backend/opencl/search/self_test.h"

namespace sluice {
namespace {

constexpr Seconds sleep_without_work{0.1};

}  // namespace

Feeder::Feeder(Rig& rig, Card& gpu, std::uint32_t thread, Heartbeat& heartbeat, Log log,
               std::unique_ptr<opencl::Searcher> searcher)
    : rig_(rig),
      gpu_(gpu),
      thread_(thread),
      heartbeat_(heartbeat),
      log_(std::move(log)),
      searcher_(std::move(searcher)),
      alarms_seen_(gpu.alarms()) {}

Seconds Feeder::advance(const Orders& orders, const JobPtr& job) {
  if (gpu_.alarms() != alarms_seen_) {
    throw opencl::WrongAnswer(fmt::format("{} of its last {} checked hashes were wrong", Card::wrong_limit,
                                          Card::checks_remembered));
  }
  const ThrottleState rest = gpu_.rest();
  const bool is_paused = !rest.pause_reason.empty();
  if (job != job_ || orders.board != board_) follow(orders.board, job, is_paused);
  searcher_->set_duty(is_paused ? 0 : rest.duty_cycle / 100.0);
  const std::vector<opencl::Finished> finished = searcher_->advance();
  for (const opencl::Finished& launch : finished) collect(launch);
  if (!finished.empty() || !searcher_->is_waiting_for_device()) heartbeat_.beat();

  if (since(last_recheck_) < orders.settings.recheck_time) {
    while (has_nonces_ && searcher_->wants_batch()) begin_batch();
  } else if (job_ && !is_paused && searcher_->is_idle()) {
    recheck();
  }
  const bool is_hashing = has_nonces_ && !is_paused;
  gpu_.monitor().set_hashing(thread_, is_hashing);
  return is_hashing || searcher_->is_waiting_for_device() ? searcher_->poll_delay() : sleep_without_work;
}

void Feeder::follow(const std::shared_ptr<JobSlot>& board, const JobPtr& job, bool is_paused) {
  const bool voids_work = job_ && (!job || job->generation != job_->generation);
  const bool may_be_paid =
      job && batch_job_ && !is_paused && job->generation - batch_job_->generation <= batch_job_->grace;
  if (job && job_ && job->height != job_->height) last_probe_.reset();  // A height may bring a new program.
  board_ = board;
  job_ = job;
  has_nonces_ = job != nullptr;
  if (voids_work && !may_be_paid) searcher_->abandon();
}

void Feeder::begin_batch() {
  const auto nonces = job_->nonces->take(searcher_->next_batch_size());
  has_nonces_ = nonces.has_value();
  if (!nonces)
    return log_.warning("every nonce of job {} has been tried; waiting for the next", job_->short_id());
  const auto count = static_cast<std::uint32_t>(nonces->count);
  // The last hash lies at the highest address, where a fault of layout or allocation shows first.
  const bool is_first = !last_probe_;
  if (is_first) heartbeat_.beat_before_slow_work();
  batch_job_ = job_;
  searcher_->begin({.input = job_->input_for(nonces->roll, nonces->first),
                    .height = job_->height.value_or(0),
                    .count = count,
                    .target = job_->target.top_bits(),
                    .probe = is_first ? count - 1 : static_cast<std::uint32_t>(random_integer() % count),
                    .job = job_,
                    .nonces = *nonces});
  heartbeat_.beat();
}

void Feeder::recheck() {
  heartbeat_.beat_before_slow_work();
  opencl::self_test(*searcher_, 1, job_->height, rig_.stopping());
  log_.verbose("passed its self-test again");
  last_recheck_ = Clock::now();
}

void Feeder::collect(const opencl::Finished& launch) {
  const opencl::Batch& batch = *launch.batch;
  gpu_.count_launch(searcher_->algorithm(), launch.start, launch.end, launch.hashes, batch.count);
  if (!launch.result) return;
  if (!launch.result->probe) throw opencl::WrongAnswer("a batch ended without a result");
  pass_on(batch, *launch.result);
  if (!job_ || batch.job->generation != job_->generation) return;
  const bool is_growing = !searcher_->plan().scratch && batch.count < searcher_->next_batch_size() / 2;
  rig_.options().on_batch({.gpu = gpu_.index(),
                           .thread = thread_,
                           .start = launch.batch_start,
                           .end = launch.end,
                           .hashes = batch.count,
                           .is_warming_up = is_growing || searcher_->is_building(),
                           .table_builds = searcher_->table_builds()});
}

void Feeder::pass_on(const opencl::Batch& batch, const opencl::BatchResult& result) {
  const auto verify = [&](const opencl::Found& found, bool is_probe) {
    if (found.index >= batch.count) throw opencl::WrongAnswer("a result lies outside its batch");
    const Share share{batch.job, batch.nonces.roll, batch.nonces.first + found.index, found.digest,
                      gpu_.index()};
    return rig_.verifier().submit({.gpu = &gpu_, .board = board_, .share = share, .is_probe = is_probe});
  };
  const Seconds probe_interval = gpu_.probe_interval(rig_.options().probe_interval);
  if (!last_probe_ || since(*last_probe_) >= probe_interval || gpu_.is_suspect()) {
    verify(*result.probe, true);
    last_probe_ = Clock::now();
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

}  // namespace sluice
