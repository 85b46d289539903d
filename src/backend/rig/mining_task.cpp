#include "backend/rig/mining_task.h"

#include <fmt/format.h>

#include <utility>

namespace sluice {

MiningTask::MiningTask(const opencl::GpuContext& gpu, std::shared_ptr<opencl::DagCache> dags,
                       opencl::SearcherRequest request, Options options)
    : options_(std::move(options)),
      log_(request.log),
      checks_(std::make_shared<HashChecks>(options_.totals, log_)),
      builder_(gpu, std::move(dags), std::move(request)) {}

std::vector<opencl::Finished> MiningTask::update(const Input& input) {
  follow(input);
  if (!searcher_) {
    searcher_ = builder_.advance(height_);
    if (!searcher_) return {};
    status_.settings = searcher_->plan().settings();
    last_recheck_ = Clock::now();
  }
  if (checks_->state().has_reached_limit) {
    throw opencl::WrongAnswer(fmt::format("{} of its last {} checked hashes were wrong",
                                          HashChecks::wrong_limit, HashChecks::remembered));
  }
  std::vector<opencl::Finished> finished = searcher_->collect(input.share_of_gpu);
  for (const opencl::Finished& launch : finished) {
    if (launch.batch->job) status_.busy += launch.busy;
    if (launch.result) take_result(launch, *launch.result);
  }
  get_ready();
  return finished;
}

void MiningTask::follow(const Input& input) {
  const JobPtr before = std::exchange(input_, input).job;
  const JobPtr& job = input.job;
  if (job == before) return;
  has_nonces_ = job != nullptr;
  // A height may bring a new kernel or DAG.
  if (job && std::exchange(height_, job->height) != job->height) last_probe_.reset();
  if (!searcher_ || !before || (job && job->generation == before->generation)) return;
  const bool may_be_paid = job && batch_job_ && !input.is_paused && !batch_job_->is_stale_at(job->generation);
  if (!may_be_paid) searcher_->abandon(input.is_paused);
}

// A batch that has begun keeps the kernel of its own height.
bool MiningTask::get_ready() {
  is_ready_ =
      searcher_ && (searcher_->has_batch() || (has_nonces_ && searcher_->move_to(height_.value_or(0))));
  if (!is_preparing() || (searcher_ && searcher_->dags().is_building())) last_ready_ = Clock::now();
  return is_ready_;
}

bool MiningTask::launch() {
  if (!is_ready_ || !searcher_->wants_launch()) return false;
  if (!searcher_->has_batch() && !(get_ready() && begin_batch())) return false;
  searcher_->launch();
  return true;
}

bool MiningTask::begin_batch() {
  if (!recheck_ && since(last_recheck_) >= input_.recheck_time) {
    searcher_->begin(recheck_.emplace(*searcher_, 1, height_).batch());
    return true;
  }
  const JobPtr& job = input_.job;
  const auto nonces = job->nonces->take(searcher_->next_batch_size());
  if (!nonces) {
    log_.warning("every nonce of job {} has been tried; waiting for the next", job->short_id());
    has_nonces_ = is_ready_ = false;
    return false;
  }
  const auto count = static_cast<std::uint32_t>(nonces->count);
  batch_job_ = job;
  searcher_->begin({.input = job->input_for(nonces->roll, nonces->first),
                    .height = height_.value_or(0),
                    .count = count,
                    .target = job->target.top_bits(),
                    // The last hash lies at the highest address, where a fault of layout shows first.
                    .probe = last_probe_ ? static_cast<std::uint32_t>(random_integer() % count) : count - 1,
                    .job = job,
                    .nonces = *nonces});
  return true;
}

void MiningTask::take_result(const opencl::Finished& launch, const opencl::BatchResult& result) {
  const opencl::Batch& batch = *launch.batch;
  if (!batch.job) {
    std::exchange(recheck_, std::nullopt).value().check(result);
    last_recheck_ = Clock::now();
    return log_.verbose("passed its self-test again");
  }
  if (!result.probe) throw opencl::WrongAnswer("a batch ended without a result");
  const auto verify = [&](const opencl::Found& found, bool is_probe) {
    if (found.index >= batch.count) throw opencl::WrongAnswer("a result lies outside its batch");
    const Share share{batch.job, batch.nonces.roll, batch.nonces.first + found.index, found.digest,
                      options_.gpu};
    return options_.verifier.submit({checks_, input_.slot, share, is_probe});
  };
  const HashChecks::State checks = checks_->state();
  if (!last_probe_ || since(*last_probe_) >= checks.probe_interval(options_.probe_interval) ||
      checks.recent_wrong.any()) {
    verify(*result.probe, true);
    last_probe_ = Clock::now();
  }
  std::uint32_t unchecked = 0;
  for (const opencl::Found& found : result.found) unchecked += verify(found, false) ? 0 : 1;
  if (result.overflow + unchecked > 0 && overflow_warning_.allows()) {
    log_.warning(
        "{} results were lost: {}. The difficulty is far too low for this GPU", result.overflow + unchecked,
        result.overflow > 0 ? "a batch found more than its buffer holds" : "the CPU cannot check so many");
  }

  if (!input_.job || batch.job->generation != input_.job->generation) return;
  status_.useful_hashes += batch.count;
  status_.last_batch = {launch.batch_start, launch.end, batch.count};
  const bool is_growing = !searcher_->plan().scratch && batch.count < searcher_->next_batch_size() / 2;
  status_.is_warming_up = is_growing || searcher_->is_working_ahead();
}

std::optional<Clock::time_point> MiningTask::waiting_since() const {
  if (!searcher_) return builder_.waiting_since();
  return earlier(searcher_->waiting_since(), is_preparing() ? std::optional(last_ready_) : std::nullopt);
}

TaskStatus MiningTask::status() const {
  TaskStatus status = status_;
  const HashChecks::State checks = checks_->state();
  status.checked = checks.checked;
  status.wrong = checks.wrong;
  return status;
}

}  // namespace sluice
