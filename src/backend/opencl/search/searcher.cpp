#include "backend/opencl/search/searcher.h"

#include <algorithm>
#include <utility>

namespace sluice::opencl {
namespace {

constexpr Seconds shortest_sleep{0.0005};
constexpr Seconds longest_sleep{0.01};

}  // namespace

Searcher::Searcher(GpuContext gpu, std::shared_ptr<DagCache> dags, const Algorithm& algorithm,
                   const Plan& plan)
    : gpu_(std::move(gpu)),
      dags_(std::move(dags)),
      algorithm_(algorithm),
      plan_(plan),
      results_(gpu_, family_of(algorithm).has_mix) {
  const Family& family = family_of(algorithm);
  if (plan.guest) guest_results_.emplace(gpu_, family_of(*plan.guest).has_mix);
  if (plan.scratch) dags_->make_room(gpu_.device(), plan.scratch->bytes() * plan.intensity * plan.threads);
  if (family.dag && plan.kernel->uses_dag) {
    dag_.emplace(gpu_, *dags_, algorithm, plan.launch_time,
                 [this, dag = family.dag](std::uint64_t height) { return dag(algorithm_, plan_, height); });
  }
  compiling_ = std::async(std::launch::async, family.create,
                          PipelineInputs{gpu_, algorithm, plan_, results_.buffer()});
}

Digest Searcher::hash_on_cpu(ByteView input, std::uint64_t height) const {
  const auto hasher = algorithm_.make_hasher(algorithm_);
  hasher->share_caches(dags_->light_caches());
  return hasher->hash(input, height);
}

bool Searcher::move_to(std::uint64_t height) {
  const bool has_dag = !dag_ || dag_->move_to(height);
  if (!pipeline_ && has_ended(compiling_)) {
    pipeline_ = compiling_.get();
    stages_ = pipeline_->stages();
    for (const Stage& stage : stages_) total_weight_ += stage.weight;
    sizer_.emplace(
        LaunchSizer::Limits{.most = plan_.batch_size(),
                            .group = plan_.automatic_intensity ? plan_.hashes_in_group() : plan_.batch_size(),
                            .compute_units = gpu_.device().compute_units,
                            .has_short_batches = plan_.has_short_batches(),
                            .launch_time = plan_.launch_time,
                            .stages = stages_.size()});
  }
  return pipeline_ && pipeline_->move_to(height) && has_dag;
}

void Searcher::discard_dag() {
  if (dag_ && dag_->current()) dag_->current()->is_obsolete = true;
}

void Searcher::begin(Batch batch) {
  if (batch.job) pipeline_->compile_ahead(batch.height);
  if (dag_) {
    if (batch.job) dag_->prefetch();
    batch.dag = dag_->current();
    batch.next_dag = dag_->next();
  }
  results_.clear();
  batch_ = std::make_shared<const Batch>(std::move(batch));
  next_ = {};
}

bool Searcher::wants_launch() const {
  if (in_flight_.empty()) return true;
  Seconds queued = std::max(in_flight_.front().expected - since(oldest_start_), Seconds{0});
  for (std::size_t i = 1; i < in_flight_.size(); ++i) queued += in_flight_[i].expected;
  return queued < sizer_.value().lead_time() && in_flight_.size() < Results::max_pending;
}

// Several times what the guests can hash in a launch. It only ends those that keep the host from running.
std::optional<std::uint32_t> Searcher::room_for_guest(std::uint32_t intensity) const {
  if (!plan_.guest || !stages_[next_.stage].hosts_guest) return std::nullopt;
  const double first = 64.0 * Guest::work_items(intensity, gpu_.device());
  return static_cast<std::uint32_t>(
      std::min(std::max(first, 4 * guest_hashrate_ * plan_.launch_time.count()), 0x1p30));
}

void Searcher::launch(std::optional<Guest> guest) {
  const std::uint32_t stage_steps = stages_[next_.stage].steps;
  const std::uint32_t steps =
      std::min(sizer_.value().steps_of({next_.stage, batch_->count, stage_steps - next_.first}),
               gpu_.device().max_steps);
  if (guest) {
    guest->results = &guest_results_.value().buffer();
    guest_results_.value().clear();
  }
  const auto kept_guest = guest ? std::make_shared<const Guest>(std::move(*guest)) : nullptr;
  const Slice slice{next_.stage, next_.first, next_.first + steps, kept_guest.get()};
  if (in_flight_.empty()) oldest_start_ = Clock::now();
  in_flight_.push_back(
      {.batch = batch_,
       .slice = slice,
       .kernel = pipeline_->launch(*batch_, slice),
       .expected = sizer_.value().predict({slice.stage, batch_->count, steps}),
       .guest = kept_guest,
       .guest_fetch = kept_guest ? std::optional(guest_results_.value().fetch()) : std::nullopt});

  next_ = slice.end < stage_steps ? Slice{.stage = slice.stage, .first = slice.end}
                                  : Slice{.stage = slice.stage + 1};
  if (next_.stage < stages_.size()) return;
  in_flight_.back().fetch = results_.fetch();
  batch_.reset();
}

std::vector<Finished> Searcher::collect(double share_of_gpu) {
  if (const auto due = std::exchange(next_poll_, std::nullopt); due && Clock::now() > *due)
    sizer_.value().record_oversleep(since(*due));
  std::vector<Finished> finished;
  for (; !in_flight_.empty(); in_flight_.pop_front()) {
    const Launch& launch = in_flight_.front();
    // The kernel is asked first, so that a failure is laid at its door and not at the read's.
    if (!gpu_.is_done(launch.kernel) || (launch.fetch && !gpu_.is_done(*launch.fetch))) break;
    if (launch.guest_fetch && !gpu_.is_done(*launch.guest_fetch)) break;
    const Clock::time_point now = Clock::now();
    const Stage& stage = stages_[launch.slice.stage];
    const std::uint32_t steps = launch.slice.end - launch.slice.first;
    // A launch that is seen to end together with an earlier one cannot be timed, only bounded.
    const Seconds time = finished.empty() ? now - oldest_start_
                                          : std::min(launch.expected, Seconds(now - finished.front().start));
    sizer_.value().record_launch({launch.slice.stage, launch.batch->count, steps}, time, now);
    if (launch.slice.stage == 0 && launch.slice.first == 0) batch_start_ = oldest_start_;
    finished.push_back({.batch = launch.batch,
                        .batch_start = batch_start_,
                        .start = std::exchange(oldest_start_, now),
                        .end = now,
                        // A launch that took far longer than expected met a compiler or a suspension.
                        .busy = std::min(time, std::max(2 * launch.expected, Seconds{0.5})),
                        .hashes = launch.batch->count * (stage.weight / total_weight_) * steps / stage.steps,
                        .result = launch.fetch ? std::optional(results_.take()) : std::nullopt,
                        .could_host = plan_.guest && stage.hosts_guest,
                        .guest = launch.guest,
                        .guest_result = launch.guest ? guest_results_.value().take() : BatchResult{}});
    if (launch.guest)
      guest_hashrate_ = finished.back().guest_result.guest_hashes / std::max(time, shortest_sleep).count();
    if (launch.batch->job) learn_from(finished.back(), launch.is_stale, share_of_gpu);
  }
  return finished;
}

void Searcher::learn_from(const Finished& launch, bool is_stale, double share_of_gpu) {
  if (sizer_.value().count_work(launch.hashes, (launch.end - launch.start) / share_of_gpu)) {
    gpu_.log().info("the intensity drops to {}, so that a batch ends within seconds", next_batch_size());
    batch_.reset();
  }
  if (launch.result && !is_stale) sizer_.value().count_useful_batch(launch.batch->count);
}

void Searcher::abandon(bool is_paused) {
  if (batch_ && batch_->job) batch_.reset();
  for (Launch& launch : in_flight_) launch.is_stale = true;
  if (is_paused) return;
  const std::uint32_t before = next_batch_size();
  const auto lost = sizer_.value().count_new_job(Clock::now());
  // Short batches are as short as they can be within a few jobs.
  if (!lost || plan_.has_short_batches() || !loss_warning_.allows()) return;
  gpu_.log().warning("{:.0f}% of the work is lost, because new jobs come before a batch ends. {}",
                     100 * *lost,
                     next_batch_size() < before ? fmt::format("The intensity drops to {}", next_batch_size())
                                                : "A lower intensity helps");
}

bool Searcher::is_working_ahead() const {
  // Launches that the user keeps tiny would take hours over the next DAG, so that does not count.
  const bool prefetches = dag_ && dag_->next() && dag_->next()->is_building() && plan_.intensity >= 1U << 20;
  return prefetches || pipeline_->is_compiling_ahead();
}

std::optional<Clock::time_point> Searcher::waiting_since() const {
  return in_flight_.empty() ? std::nullopt : std::optional(oldest_start_);
}

Seconds Searcher::poll_delay() {
  // A DAG's launches go one at a time. A shorter sleep is none at all on Windows.
  if (in_flight_.empty()) return dags_->needs_gpu() ? Seconds{0.001} : longest_sleep;
  const Seconds left = in_flight_.front().expected - since(oldest_start_);
  const Seconds delay = std::clamp(left > Seconds{0} ? left / 2 : -left / 8, shortest_sleep, longest_sleep);
  next_poll_ = after(delay);
  return delay;
}

BatchResult Searcher::run(Batch batch, const Stop& stop) {
  BatchResult result;
  run({std::move(batch)}, std::nullopt, stop,
      [&](const Finished& it) { result = it.result.value_or(result); });
  return result;
}

void Searcher::run(std::vector<Batch> batches, const std::optional<Guest>& guest, const Stop& stop,
                   const std::function<void(const Finished&)>& on_launch) {
  for (auto next = batches.begin();; stop.sleep(poll_delay())) {
    dags_->advance();
    std::ranges::for_each(collect(), on_launch);
    while (wants_launch() && (batch_ || (next != batches.end() && move_to(next->height)))) {
      if (!batch_) begin(std::move(*next++));
      launch(room_for_guest(1) ? guest : std::nullopt);
    }
    if (next == batches.end() && in_flight_.empty()) return;
  }
}

}  // namespace sluice::opencl
