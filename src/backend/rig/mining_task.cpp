#include "backend/rig/mining_task.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace sluice {

namespace {

opencl::Batch batch_of(const JobPtr& job, const NonceRange& nonces, std::uint64_t probe) {
  return {.input = job->input_for(nonces.roll, nonces.first),
          .height = job->height.value_or(0),
          .count = static_cast<std::uint32_t>(nonces.count),
          .target = job->target.top_bits(),
          .probe = static_cast<std::uint32_t>(probe),
          .job = job,
          .nonces = nonces};
}

}  // namespace

MiningTask::MiningTask(const opencl::GpuContext& gpu, std::shared_ptr<opencl::DagCache> dags,
                       opencl::SearcherRequest request, Options options)
    : options_(std::move(options)),
      log_(request.log),
      main_{std::make_shared<HashChecks>(options_.totals, log_)},
      guest_{std::make_shared<HashChecks>(options_.totals, log_)},
      builder_(gpu, std::move(dags), std::move(request)) {}

std::vector<opencl::Finished> MiningTask::update(const Input& input) {
  follow(input);
  if (!searcher_) {
    searcher_ = builder_.advance(height_);
    if (!searcher_) return {};
    main_.progress.settings = searcher_->plan().settings();
    last_recheck_ = Clock::now();
  }
  if (main_.checks->state().has_reached_limit || guest_.checks->state().has_reached_limit) {
    throw opencl::WrongAnswer(fmt::format("{} of its last {} checked hashes were wrong",
                                          HashChecks::wrong_limit, HashChecks::remembered));
  }
  std::vector<opencl::Finished> finished = searcher_->collect(input.share_of_gpu);
  for (const opencl::Finished& launch : finished) take_launch(launch);
  get_ready();
  return finished;
}

void MiningTask::follow(const Input& input) {
  const JobPtr before = std::exchange(input_, input).main.job;
  const JobPtr& job = input.main.job;
  if (job == before) return;
  has_nonces_ = job != nullptr;
  // A height may bring a new kernel or DAG.
  if (job && std::exchange(height_, job->height) != job->height) main_.last_probe.reset();
  if (!searcher_ || !before || (job && job->generation == before->generation)) return;
  const bool may_be_paid = job && batch_job_ && !input.is_paused && !batch_job_->is_stale_at(job->generation);
  if (!may_be_paid) searcher_->abandon(input.is_paused);
}

// A batch that has begun keeps the kernel of its own height.
bool MiningTask::get_ready() {
  is_ready_ =
      searcher_ && (searcher_->has_batch() || (has_work() && searcher_->move_to(height_.value_or(0))));
  if (!is_preparing() || (searcher_ && searcher_->dags().is_building())) last_ready_ = Clock::now();
  return is_ready_;
}

bool MiningTask::launch() {
  if (!is_ready_ || !searcher_->wants_launch()) return false;
  if (!searcher_->has_batch() && !(get_ready() && begin_batch())) return false;
  searcher_->launch(next_guest());
  return true;
}

bool MiningTask::begin_batch() {
  is_rechecking_ = !recheck_ && since(last_recheck_) >= input_.recheck_time;
  if (is_rechecking_) {
    searcher_->begin(recheck_.emplace(*searcher_, 1, height_).batch());
    return true;
  }
  const JobPtr& job = input_.main.job;
  const auto nonces = job->nonces->take(searcher_->next_batch_size());
  if (!nonces) {
    log_.warning("every nonce of job {} has been tried; waiting for the next", job->short_id());
    has_nonces_ = is_ready_ = false;
    return false;
  }
  batch_job_ = job;
  // The last hash lies at the highest address, where a fault of layout shows first.
  searcher_->begin(
      batch_of(job, *nonces, main_.last_probe ? random_integer() % nonces->count : nonces->count - 1));
  return true;
}

std::optional<opencl::Guest> MiningTask::next_guest() {
  const std::uint32_t intensity = input_.guest_intensity;
  const std::optional<std::uint32_t> room = searcher_->room_for_guest(intensity);
  if (!room) return std::nullopt;
  if (is_rechecking_) return recheck_.value().guest();
  const JobPtr& job = input_.guest.job;
  if (!job || job->algorithm != searcher_->plan().guest || intensity == 0) return std::nullopt;
  const auto nonces = opencl::family_of(*job->algorithm).take_guest_nonces(*job, *room);
  if (!nonces) return std::nullopt;
  // The guests hash as far as the probe in any case, so it must be an early one.
  const std::uint64_t early = std::min<std::uint64_t>(
      nonces->count, 2 * opencl::Guest::work_items(intensity, searcher_->gpu().device()));
  return opencl::Guest{batch_of(job, *nonces, random_integer() % early), intensity};
}

void MiningTask::take_launch(const opencl::Finished& launch) {
  const opencl::Batch& batch = *launch.batch;
  if (!batch.job) {
    if (!recheck_.value().check(launch)) return;
    recheck_.reset();
    last_recheck_ = Clock::now();
    return log_.verbose("passed its self-test again");
  }
  main_.progress.busy += launch.busy;
  if (launch.guest && take_result(input_.guest, guest_, launch.guest->batch, launch.guest_result)) {
    guest_.progress.count_batch({launch.start, launch.end, launch.guest_result.guest_hashes});
    guest_.progress.is_warming_up = false;
  }
  if (launch.result && take_result(input_.main, main_, batch, *launch.result)) {
    main_.progress.count_batch({launch.batch_start, launch.end, batch.count});
    const bool is_growing = !searcher_->plan().scratch && batch.count < searcher_->next_batch_size() / 2;
    main_.progress.is_warming_up = is_growing || searcher_->is_working_ahead();
  }
}

// True if the batch has ended before its job.
bool MiningTask::take_result(const Feed& feed, Counts& counts, const opencl::Batch& batch,
                             const opencl::BatchResult& result) {
  if (!result.probe) throw opencl::WrongAnswer("a batch ended without a result");
  const auto verify = [&](const opencl::Found& found, bool is_probe) {
    if (found.index >= batch.count) throw opencl::WrongAnswer("a result lies outside its batch");
    const Share share{batch.job, batch.nonces.roll, batch.nonces.first + found.index, found.digest,
                      options_.gpu};
    return options_.verifier.submit({counts.checks, feed.slot, share, is_probe});
  };
  const HashChecks::State checks = counts.checks->state();
  if (!counts.last_probe || since(*counts.last_probe) >= checks.probe_interval(options_.probe_interval) ||
      checks.recent_wrong.any()) {
    verify(*result.probe, true);
    counts.last_probe = Clock::now();
  }
  std::uint32_t unchecked = 0;
  for (const opencl::Found& found : result.found) unchecked += verify(found, false) ? 0 : 1;
  if (result.overflow + unchecked > 0 && overflow_warning_.allows()) {
    log_.warning(
        "{} results were lost: {}. The difficulty is far too low for this GPU", result.overflow + unchecked,
        result.overflow > 0 ? "a batch found more than its buffer holds" : "the CPU cannot check so many");
  }
  return feed.job && batch.job->generation == feed.job->generation;
}

std::optional<Clock::time_point> MiningTask::waiting_since() const {
  if (!searcher_) return builder_.waiting_since();
  return earlier(searcher_->waiting_since(), is_preparing() ? std::optional(last_ready_) : std::nullopt);
}

TaskStatus MiningTask::Counts::status() const {
  TaskStatus status = progress;
  const HashChecks::State state = checks->state();
  status.checked = state.checked;
  status.wrong = state.wrong;
  return status;
}

}  // namespace sluice
