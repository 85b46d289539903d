#include "backend/opencl/families/dataset.h"

#include <fmt/format.h>
#include <algorithm>
#include <bit>
#include <mutex>
#include <span>
#include <string>
#include <thread>
#include "backend/opencl/driver/memory_budget.h"
#include "backend/opencl/search/pacer.h"
#include "backend/opencl/search/plan.h"
#include "backend/opencl/search/self_test.h"
#include "base/errors.h"
#include "base/text.h"
#include "crypto/keccak.h"

namespace sluice::opencl {
namespace {

using ethash::Epoch;
using ethash::LightCache;
using ethash::Node;

constexpr Seconds poll_time{0.001};
constexpr Seconds wait_for_other_threads{2};
constexpr std::uint32_t samples_in_part = 32;

class Builder {
 public:
  Builder(GpuContext& gpu, const Algorithm& algorithm, const Plan& plan, const Epoch& epoch,
          const BuildControl& build_control)
      : gpu_(gpu),
        shared_(gpu.shared()),
        algorithm_(algorithm),
        plan_(plan),
        epoch_(epoch),
        shape_(gpu.device(), epoch),
        build_control_(build_control),
        name_(fmt::format("{} {} {}", algorithm.name, epoch.seed_steps, epoch.cache_nodes)) {}
  ~Builder() {
    const std::scoped_lock lock(shared_.mutex);
    if (has_turn_) shared_.is_building = false;
  }
  Builder(const Builder&) = delete;
  Builder& operator=(const Builder&) = delete;

  std::shared_ptr<const Dataset> obtain() {
    wait_for(gpu_.mark());  // Launches hold the old dataset's memory.
    if (auto theirs = await_turn()) return theirs;
    DatasetShape::check_fit(gpu_.device(), algorithm_, epoch_);
    const auto start = Clock::now();
    gpu_.log().info("building the dataset of {}, in {} buffer{}", format_size(epoch_.dataset_bytes()),
                    shape_.parts, shape_.parts == 1 ? "" : "s");
    Kernel kernel = compile();
    const auto cache = ethash::parameters_of(algorithm_).caches->get(epoch_, [this] { check_in(); });
    const Seconds cache_time = since(start);
    for (const auto turn = after(build_control_.delay); Clock::now() < turn; build_control_.on_progress())
      pause();
    auto dataset = build(kernel, *cache);
    check_sample(*dataset, *cache);
    gpu_.log().info("the dataset is ready after {}, of which {} went to the light cache",
                    format_duration(since(start)), format_duration(cache_time));

    const std::scoped_lock lock(shared_.mutex);
    shared_.dataset = dataset;
    shared_.dataset_name = name_;
    return dataset;
  }

 private:
  // Null once it is this thread's turn to build, and the others have had time to free the old one.
  std::shared_ptr<const Dataset> await_turn() {
    for (const auto start = Clock::now();; pause(), build_control_.on_progress()) {
      const std::scoped_lock lock(shared_.mutex);
      const std::shared_ptr<void> held = shared_.dataset.lock();
      if (held && shared_.dataset_name == name_) return std::static_pointer_cast<const Dataset>(held);
      if (shared_.is_building || (held && since(start) < wait_for_other_threads)) continue;
      shared_.is_building = has_turn_ = true;
      return nullptr;
    }
  }

  std::uint32_t group() const { return std::min(plan_.worksize, 128U); }

  Kernel compile() {
    Plan plan = plan_;
    plan.worksize = group();
    ProgramSource source = plan.source("ethash/dataset.cl");
    source.add_table("KECCAK_CONSTANTS", keccak::round_constants);
    return {gpu_.device(), gpu_.build(source), "build_dataset", group()};
  }

  std::shared_ptr<Dataset> build(Kernel& kernel, const LightCache& cache) {
    const Buffer light = gpu_.allocate(cache.nodes().size() * sizeof(Node), CL_MEM_READ_ONLY);
    gpu_.write(light, 0, std::as_bytes(std::span(cache.nodes())));
    kernel.bind(light, epoch_.cache_nodes, epoch_.parents);

    auto dataset = std::make_shared<Dataset>(Dataset{epoch_});
    Pacer pacer(plan_.launch_time);
    for (std::uint32_t first = 0, end = 0; first < epoch_.dataset_nodes; first = end) {
      const std::uint32_t base = first - first % shape_.part_nodes,
                          part_end = std::min(base + shape_.part_nodes, epoch_.dataset_nodes);
      if (first == base)
        dataset->parts.push_back(gpu_.allocate(std::uint64_t{part_end - base} * sizeof(Node)));
      end = static_cast<std::uint32_t>(std::min<std::uint64_t>(first + pacer.hashes_for(group()), part_end));
      const auto start = Clock::now();
      wait_for(gpu_.launch(kernel, end - first, dataset->parts.back(), base, first, end));
      pacer.record(end - first, 1, since(start));
      build_control_.on_progress();
      if (Clock::now() < next_report_) continue;
      gpu_.log().info("the dataset is {:.0f}% built", 100.0 * end / epoch_.dataset_nodes);
      next_report_ = after(Seconds{5});
    }
    return dataset;
  }

  void check_sample(const Dataset& dataset, const LightCache& cache) const {
    for (std::uint32_t part = 0; part < shape_.parts; ++part) {
      const std::uint32_t base = part * shape_.part_nodes,
                          count = std::min(shape_.part_nodes, epoch_.dataset_nodes - base);
      for (std::uint32_t sample = 0; sample < samples_in_part; ++sample) {
        const auto index = static_cast<std::uint32_t>(sample == 0   ? 0
                                                      : sample == 1 ? count - 1
                                                                    : random_integer() % count);
        Node node{};
        gpu_.read(dataset.parts[part], std::uint64_t{index} * sizeof node,
                  std::as_writable_bytes(std::span(node)));
        if (node != cache.dataset_nodes(base + index, 1).front())
          throw WrongAnswer(fmt::format("node {} of the dataset is wrong", base + index));
      }
    }
  }

  void wait_for(const Pending& command) {
    while (!gpu_.is_done(command)) std::this_thread::sleep_for(poll_time);
    check_in();
  }

  void pause() {
    std::this_thread::sleep_for(10 * poll_time);
    check_in();
  }

  void check_in() {
    if (build_control_.stop && build_control_.stop->requested()) throw Interrupted();
    const JobPtr job = build_control_.newest_job();
    if (!job || job == job_seen_) return;
    job_seen_ = job;
    if (job->algorithm == &algorithm_ &&
        ethash::parameters_of(algorithm_).epoch_at(job->height.value()) == epoch_)
      return;
    gpu_.log().info("a new job needs another dataset");
    throw Interrupted();
  }

  GpuContext& gpu_;
  SharedContext& shared_;
  const Algorithm& algorithm_;
  const Plan& plan_;
  const Epoch& epoch_;
  DatasetShape shape_;
  const BuildControl& build_control_;
  std::string name_;
  bool has_turn_ = false;
  JobPtr job_seen_;
  Clock::time_point next_report_ = after(Seconds{5});
};

}  // namespace

DatasetShape::DatasetShape(const Device& device, const Epoch& epoch)
    : part_nodes(epoch.dataset_bytes() <= device.max_buffer
                     ? epoch.dataset_nodes
                     : static_cast<std::uint32_t>(std::bit_floor(device.max_buffer) / sizeof(Node))),
      parts((epoch.dataset_nodes + part_nodes - 1) / part_nodes) {}

void DatasetShape::check_fit(const Device& device, const Algorithm& algorithm, const Epoch& epoch) {
  const std::uint64_t needed = epoch.dataset_bytes() + std::uint64_t{epoch.cache_nodes} * sizeof(Node);
  const MemoryBudget budget = memory_budget(device);
  if (needed <= budget.most && DatasetShape(device, epoch).parts <= max_buffers) return;
  throw NoDeviceError(fmt::format(
      "{} needs {} of memory at this height, and {} has {}, with {} in one buffer", algorithm.name,
      format_size(needed), device.label(), budget.description, format_size(device.max_buffer)));
}

std::shared_ptr<const Dataset> obtain_dataset(GpuContext& gpu, const Algorithm& algorithm, const Plan& plan,
                                              const Epoch& epoch, const BuildControl& build_control) {
  return Builder(gpu, algorithm, plan, epoch, build_control).obtain();
}

}  // namespace sluice::opencl
