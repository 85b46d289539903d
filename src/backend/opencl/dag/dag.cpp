#include "backend/opencl/dag/dag.h"

#include <algorithm>
#include <bit>
#include <span>
#include <utility>

#include "base/text.h"

namespace sluice::opencl {

DagShape::DagShape(const Device& device, const DagSpec& spec)
    // NVIDIA's driver names a quarter of the VRAM as its largest buffer, and grants nearly all of it.
    : part_bytes(spec.bytes() <= device.max_buffer ||
                         (device.fast_path == FastPath::nvidia_ptx && sizeof(void*) == 8)
                     ? spec.bytes()
                     : std::bit_floor(device.max_buffer)),
      parts(static_cast<std::uint32_t>((spec.bytes() + part_bytes - 1) / part_bytes)) {}

void DagShape::define_in(ProgramSource& source) const {
  source.define("PARTS", std::bit_ceil(parts));
  if (parts > 1) source.define("PART_BYTES", part_bytes);
}

Dag::Dag(const GpuContext& gpu, Recipe recipe)
    : gpu_(gpu.with_own_queue()),
      recipe_(std::move(recipe)),
      shape_(gpu.device(), spec()),
      sizer_({.most = spec().rows,
              .group = spec().worksize,
              .has_short_batches = true,
              .launch_time = recipe_.launch_time}) {
  gpu_.log().info("building the DAG of {}, in {} buffer{}", format_size(spec().bytes()), shape_.parts,
                  shape_.parts == 1 ? "" : "s");
  report_.allows();
}

bool Dag::is_ready() const {
  if (error_) std::rethrow_exception(error_);
  return is_ready_;
}

bool Dag::needs_gpu() const {
  return is_building() && !recipe_.is_prefetch && inputs_time_ && since(*inputs_time_) >= recipe_.delay;
}

std::optional<Clock::time_point> Dag::waiting_since() const {
  const bool is_waiting = is_building() && (!launches_.empty() || !has_ended(recipe_.program));
  return is_waiting ? std::optional(last_progress_) : std::nullopt;
}

void Dag::advance(bool may_launch) try {
  if (!is_building()) return;
  std::erase_if(launches_, [this](const Pending& it) { return gpu_.is_done(it); });
  if (!launches_.empty()) return;
  if (launched_rows_ > 0) {
    sizer_.record_launch({.hashes = std::exchange(launched_rows_, 0)}, since(last_progress_), Clock::now());
    first_run_.reset();
    if (!recipe_.is_prefetch && report_.allows())
      gpu_.log().info("the DAG is {:.0f}% built", 100.0 * next_row_ / spec().rows);
  }
  if (!may_launch || !has_inputs()) return;
  if (next_row_ == spec().rows) return check_sample();
  // Each buffer of a prefetch gets one launch, which shows that its memory is there. The search does the
  // rest.
  if (!recipe_.is_prefetch || next_row_ % part_rows() == 0) launch();
} catch (const std::exception&) {
  error_ = std::current_exception();
}

bool Dag::has_inputs() {
  if (!inputs_time_ && has_ended(recipe_.program) &&
      (!recipe_.light_cache || recipe_.light_cache->has_ended()))
    inputs_time_ = Clock::now();
  return inputs_time_ && since(*inputs_time_) >= recipe_.delay;
}

// They all lie in one buffer.
RowRange Dag::next_rows(std::uint64_t most) {
  const std::uint32_t base = next_row_ - next_row_ % part_rows(),
                      rows = std::min(part_rows(), spec().rows - base);
  if (next_row_ == base) parts_.push_back(gpu_.allocate(std::uint64_t{rows} * spec().row_bytes));
  const auto end = static_cast<cl_uint>(std::min<std::uint64_t>(next_row_ + most, base + rows));
  last_progress_ = Clock::now();
  return {&parts_.back(), base, std::exchange(next_row_, end), end};
}

void Dag::launch() {
  if (!kernel_) {
    kernel_.emplace(gpu_.device(), recipe_.program.get(), "build_dag", spec().worksize)
        .bind(spec().constants);
    if (recipe_.light_cache) {
      const auto nodes = std::as_bytes(recipe_.light_cache->wait().nodes());
      light_ = gpu_.allocate(nodes.size(), CL_MEM_READ_ONLY);
      gpu_.write(light_, 0, nodes);
      kernel_->bind(light_);
    }
    first_run_.emplace(gpu_.device(), "first running " + spec().source.file, spec().source.options);
  }
  const RowRange rows = next_rows(sizer_.batch_size());
  launched_rows_ = rows.end - rows.first;
  wait_for(gpu_.launch(*kernel_, launched_rows_, *rows.part, rows.base, rows.first, rows.end));
}

std::optional<RowRange> Dag::take_rows(std::uint32_t most) {
  if (!recipe_.is_prefetch || !is_building() || launched_rows_ > 0) return std::nullopt;
  if (next_row_ % part_rows() == 0 || next_row_ == spec().rows) return std::nullopt;
  const double due = spec().rows * (since(last_progress_) / spec().prefetch_time.value_or(Seconds{1}));
  const auto count = static_cast<std::uint32_t>(std::min<double>(due, most));
  return count > 0 ? std::optional(next_rows(count)) : std::nullopt;
}

void Dag::wait_for(Pending launch) {
  launches_.push_back(std::move(launch));
}

void Dag::check_sample() {
  constexpr std::uint32_t samples_in_part = 32;
  const ethash::LightCache* const cache = recipe_.light_cache ? &recipe_.light_cache->wait() : nullptr;
  for (std::uint32_t part = 0; part < shape_.parts; ++part) {
    const std::uint32_t base = part * part_rows(), count = std::min(part_rows(), spec().rows - base);
    // The first row and the last, where a fault of addressing shows, and then any.
    std::vector<std::uint32_t> sample{0, count - 1};
    while (sample.size() < samples_in_part)
      sample.push_back(static_cast<std::uint32_t>(random_integer() % count));
    for (const std::uint32_t index : sample) {
      Bytes row(spec().row_bytes);
      gpu_.read(parts_[part], std::uint64_t{index} * row.size(), std::as_writable_bytes(std::span(row)));
      if (row != spec().expected_row(base + index, cache))
        throw WrongAnswer(fmt::format("row {} of the DAG is wrong", base + index));
    }
  }
  gpu_.log().info("the DAG is ready after {}{}", format_duration(since(start_)),
                  cache ? fmt::format(", of which {} went to the light cache and the compiler",
                                      format_duration(inputs_time_.value_or(start_) - start_))
                        : "");
  is_ready_ = true;
  kernel_.reset();
  light_ = {};
  recipe_.light_cache.reset();
}

}  // namespace sluice::opencl
