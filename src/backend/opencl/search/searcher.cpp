#include "backend/opencl/search/searcher.h"

#include <algorithm>

namespace sluice::opencl {
namespace {

// The next launch is enqueued when this part of a launch time is left in the queue.
constexpr double lead = 0.3;
constexpr Seconds shortest_lead{0.002};  // A thread may wake that late.
constexpr Seconds shortest_sleep{0.0005};
constexpr Seconds longest_sleep{0.01};

}  // namespace

Searcher::Searcher(std::unique_ptr<GpuContext> gpu, const Algorithm& algorithm, const Plan& plan,
                   std::uint64_t height, BuildControl build_control)
    : gpu_(std::move(gpu)),
      algorithm_(algorithm),
      plan_(plan),
      build_control_(std::move(build_control)),
      results_(*gpu_, family_of(algorithm).has_mix),
      sizer_({.most = plan.batch_size(),
              .group = plan.automatic_intensity ? plan.hashes_in_group() : plan.batch_size(),
              .compute_units = gpu_->device().compute_units,
              .is_quick = plan.automatic_intensity && !plan.scratch,
              .launch_time = plan.launch_time}) {
  pipeline_ = family_of(algorithm).create({.gpu = *gpu_,
                                           .algorithm = algorithm,
                                           .plan = plan_,
                                           .results = results_.buffer(),
                                           .height = height,
                                           .build_control = build_control_});
  stages_ = pipeline_->stages();
  pacers_.assign(stages_.size(), Pacer(plan.launch_time));
  for (const Stage& stage : stages_) total_weight_ += stage.weight;
}

Digest Searcher::hash_on_cpu(ByteView input, std::uint64_t height) const {
  const auto hasher = algorithm_.make_hasher(algorithm_);
  hasher->share_caches(build_control_.light_caches);
  return hasher->hash(input, height);
}

void Searcher::begin(Batch batch) {
  pipeline_->prepare(batch);
  results_.clear();
  batch_ = std::make_shared<const Batch>(std::move(batch));
  next_ = {};
  enqueue();
}

void Searcher::abandon() {
  batch_.reset();
  for (Launch& launch : in_flight_) launch.is_void = true;
  const std::uint32_t before = sizer_.size();
  const auto lost = duty_ > 0 ? sizer_.count_new_job(Clock::now()) : std::nullopt;
  // Quick batches are as short as they can be within a few jobs.
  if (!lost || (plan_.automatic_intensity && !plan_.scratch) || !loss_warning_.allows()) return;
  gpu_->log().warning("{:.0f}% of the work is lost, because new jobs come before a batch ends. {}",
                      100 * *lost,
                      sizer_.size() < before ? fmt::format("The intensity drops to {}", sizer_.size())
                                             : "A lower intensity helps");
}

bool Searcher::has_room() const {
  if (duty_ < 1) return duty_ > 0 && in_flight_.empty() && Clock::now() >= rest_until_;
  if (in_flight_.empty()) return true;
  Seconds queued = std::max(in_flight_.front().expected - since(oldest_start_), Seconds{0});
  for (std::size_t i = 1; i < in_flight_.size(); ++i) queued += in_flight_[i].expected;
  return queued < std::max(sizer_.launch_time() * lead, shortest_lead) &&
         in_flight_.size() < Results::max_pending;
}

void Searcher::enqueue() {
  const Pacer& pacer = pacers_[next_.stage];
  const std::uint32_t stage_steps = stages_[next_.stage].steps;
  const std::uint32_t steps =
      std::min(pacer.steps_for(batch_->count, stage_steps - next_.first), gpu_->device().max_steps);
  const Slice slice{.stage = next_.stage, .first = next_.first, .end = next_.first + steps};
  if (in_flight_.empty()) oldest_start_ = Clock::now();
  in_flight_.push_back({.batch = batch_,
                        .slice = slice,
                        .kernel = pipeline_->launch(*batch_, slice),
                        .expected = pacer.predict(batch_->count, steps)});

  next_ = slice.end < stage_steps ? Slice{.stage = slice.stage, .first = slice.end}
                                  : Slice{.stage = slice.stage + 1};
  if (next_.stage < stages_.size()) return;
  in_flight_.back().fetch = results_.fetch();
  batch_.reset();
}

std::vector<Finished> Searcher::advance() {
  std::vector<Finished> finished;
  for (; !in_flight_.empty(); in_flight_.pop_front()) {
    const Launch& launch = in_flight_.front();
    // The kernel is asked first, so that a failure is laid at its door and not at the read's.
    if (!gpu_->is_done(launch.kernel) || (launch.fetch && !gpu_->is_done(*launch.fetch))) break;
    const Clock::time_point now = Clock::now();
    const Stage& stage = stages_[launch.slice.stage];
    const std::uint32_t steps = launch.slice.end - launch.slice.first;
    // A launch that is seen to end together with an earlier one cannot be timed, only bounded.
    const Seconds time = finished.empty() ? now - oldest_start_
                                          : std::min(launch.expected, Seconds(now - finished.front().start));
    pacers_[launch.slice.stage].record(launch.batch->count, steps, time);
    if (launch.slice.stage == 0 && launch.slice.first == 0) {
      batch_start_ = oldest_start_;
      batch_time_ = {};
    }
    finished.push_back({.batch = launch.batch,
                        .batch_start = batch_start_,
                        .start = oldest_start_,
                        .end = now,
                        .hashes = launch.batch->count * (stage.weight / total_weight_) * steps / stage.steps,
                        .result = launch.fetch ? std::optional(results_.take()) : std::nullopt});
    learn_from(finished.back(), time, launch.is_void);
    // A launch that took far longer than expected met a compiler or a suspension, and earns no rest for that.
    const Seconds worked = std::min(time, std::max(2 * launch.expected, Seconds{0.5}));
    if (duty_ > 0) rest_until_ = after(worked * (1 / duty_ - 1), now);
    oldest_start_ = now;
  }
  while (batch_ && has_room()) enqueue();
  return finished;
}

void Searcher::learn_from(const Finished& launch, Seconds time, bool is_void) {
  batch_time_ += time;
  if (launch.result) sizer_.time_batch(launch.batch->count, batch_time_, launch.end);
  if (!launch.batch->job) return;
  if (sizer_.count_launch(launch.hashes, (launch.end - launch.start) / std::max(duty_, 0.01))) {
    gpu_->log().info("the intensity drops to {}, so that a batch ends within seconds", sizer_.size());
    batch_.reset();
  }
  if (launch.result && !is_void) sizer_.count_useful_batch(launch.batch->count);
}

Seconds Searcher::poll_delay() const {
  if (in_flight_.empty())
    return std::clamp<Seconds>(rest_until_ - Clock::now(), shortest_sleep,
                               plan_.launch_time + shortest_sleep);
  const Seconds left = in_flight_.front().expected - since(oldest_start_);
  return std::clamp(left > Seconds{0} ? left / 2 : -left / 8, shortest_sleep, longest_sleep);
}

BatchResult Searcher::run(Batch batch, const Stop& stop) {
  begin(std::move(batch));
  for (;; stop.sleep(poll_delay())) {
    std::vector<Finished> finished = advance();
    if (is_idle()) return std::move(finished.back().result.value());
  }
}

}  // namespace sluice::opencl
