#include "backend/rig/feeder.h"

#include <fmt/format.h>
#include <algorithm>
#include <vector>
#include "backend/opencl/search/self_test.h"

namespace sluice {
namespace {

constexpr Seconds sleep_without_work{0.1};

}  // namespace

Feeder::Feeder(Post post, std::unique_ptr<opencl::Searcher> searcher, std::optional<std::uint32_t> duty_cycle)
    : post_(std::move(post)),
      searcher_(std::move(searcher)),
      duty_cycle_(duty_cycle),
      alarms_seen_(post_.gpu.alarms()),
      next_recheck_(after(post_.workshop.settings.devices.recheck_time)) {}

Seconds Feeder::advance(const JobPtr& job) {
  if (post_.gpu.alarms() != alarms_seen_) {
    throw opencl::WrongAnswer(fmt::format("{} of its last {} checked hashes were wrong", Card::wrong_limit,
                                          Card::checks_remembered));
  }
  if (job != job_) follow(job);
  const double part = duty();
  searcher_->set_duty(part);
  const std::vector<opencl::Finished> finished = searcher_->advance();
  for (const opencl::Finished& launch : finished) collect(launch);
  if (!finished.empty() || !searcher_->is_waiting_for_device()) post_.heartbeat.beat();

  if (Clock::now() < next_recheck_) {
    while (has_nonces_ && searcher_->wants_batch()) begin_batch();
  } else if (job_ && part > 0 && searcher_->is_idle()) {
    recheck();
  }
  return searcher_->is_waiting_for_device() || (has_nonces_ && part > 0) ? searcher_->patience()
                                                                         : sleep_without_work;
}

void Feeder::follow(const JobPtr& job) {
  const bool voids_work = job_ && (!job || job->generation != job_->generation);
  if (job && job_ && job->height != job_->height) last_probe_.reset();  // A height may bring a new program.
  job_ = job;
  has_nonces_ = job != nullptr;
  if (voids_work) searcher_->abandon();
}

double Feeder::duty() const {
  const Rest rest = post_.gpu.rest();
  return rest.pause_reason.empty() ? duty_cycle_.value_or(rest.duty_cycle) / 100.0 : 0;
}

void Feeder::begin_batch() {
  const auto nonces = job_->nonces->take(searcher_->next_batch_size());
  has_nonces_ = nonces.has_value();
  if (!nonces)
    return post_.log.warning("every nonce of job {} has been tried; waiting for the next", job_->id);
  const auto count = static_cast<std::uint32_t>(nonces->count);
  // The last hash lies at the highest address, where a fault of layout or allocation shows first.
  const bool is_first = !last_probe_;
  if (is_first) post_.heartbeat.beat_before_slow_work();
  searcher_->begin({.input = job_->input_for(nonces->roll, nonces->first),
                    .height = job_->height.value_or(0),
                    .count = count,
                    .target = job_->target.top_bits(),
                    .probe = is_first ? count - 1 : static_cast<std::uint32_t>(random_integer() % count),
                    .job = job_,
                    .nonces = *nonces});
  post_.heartbeat.beat();
}

void Feeder::recheck() {
  post_.heartbeat.beat_before_slow_work();
  opencl::self_test(*searcher_, 1, job_->height, post_.workshop.stop);
  post_.log.verbose("passed its self-test again");
  next_recheck_ = after(post_.workshop.settings.devices.recheck_time);
}

void Feeder::collect(const opencl::Finished& launch) {
  const opencl::Batch& batch = *launch.batch;
  post_.gpu.count_launch(launch.start, launch.end, launch.hashes, batch.count);
  if (!launch.result) return;
  if (!launch.result->probe) throw opencl::WrongAnswer("a batch ended without a result");
  if (!post_.workshop.board.is_live(*batch.job)) return;
  pass_on(batch, *launch.result);
  const bool is_growing = !searcher_->plan().scratch && batch.count < searcher_->next_batch_size() / 2;
  post_.workshop.events.on_batch({.gpu = post_.gpu.index(),
                                  .thread = post_.thread,
                                  .start = launch.batch_start,
                                  .end = launch.end,
                                  .hashes = batch.count,
                                  .is_warming_up = is_growing || searcher_->is_building()});
}

void Feeder::pass_on(const opencl::Batch& batch, const opencl::BatchResult& result) {
  const auto verify = [&](const opencl::Found& found, bool is_probe) {
    if (found.index >= batch.count) throw opencl::WrongAnswer("a result lies outside its batch");
    const Share share{batch.job, batch.nonces.roll, batch.nonces.first + found.index, found.digest,
                      post_.gpu.index()};
    return post_.workshop.verifier.submit({.gpu = &post_.gpu, .share = share, .is_probe = is_probe});
  };
  const Seconds probe_interval = post_.gpu.probe_interval(post_.workshop.settings.probe_interval);
  if (!last_probe_ || since(*last_probe_) >= probe_interval || post_.gpu.is_suspect()) {
    verify(*result.probe, true);
    last_probe_ = Clock::now();
  }
  std::uint32_t unchecked = 0;
  for (const opencl::Found& found : result.found) unchecked += verify(found, false) ? 0 : 1;
  if (result.overflow + unchecked > 0 && overflow_warning_.allows()) {
    post_.log.warning(
        "{} results were lost: {}. The difficulty is far too low for this device",
        result.overflow + unchecked,
        result.overflow > 0 ? "a batch found more than its buffer holds" : "the CPU cannot check so many");
  }
}

}  // namespace sluice
