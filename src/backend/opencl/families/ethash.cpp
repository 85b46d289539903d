#include <algorithm>
#include <bit>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>
#include "backend/opencl/families/dataset.h"
#include "backend/opencl/families/families.h"
#include "backend/opencl/families/kawpow_source.h"
#include "backend/opencl/programs/rolling_kernel.h"
#include "backend/opencl/search/plan.h"
#include "backend/opencl/search/results.h"
#include "crypto/ethash/kawpow_program.h"
#include "crypto/keccak.h"

namespace sluice::opencl {
namespace {

// `Work` of cl/ethash/pages.cl.
struct Work {
  Hash header;
  cl_ulong first_nonce;
};

// Etchash has a program for each epoch, and KawPow one for each period.
class DatasetPipeline final : public Pipeline {
 public:
  explicit DatasetPipeline(const PipelineInputs& inputs)
      : gpu_(inputs.gpu),
        algorithm_(inputs.algorithm),
        parameters_(ethash::parameters_of(algorithm_)),
        plan_(inputs.plan),
        results_(inputs.results),
        build_control_(inputs.build_control),
        is_kawpow_(parameters_.chain == ethash::Chain::ravencoin),
        search_([this](std::uint64_t number) { return build_search(number); }) {
    move_to(inputs.height);
  }

  std::vector<Stage> stages() const override { return {{.weight = 1}}; }

  void prepare(const Batch& batch) override {
    if (batch.height != height_) move_to(batch.height);
    if (!batch.job || batch.height + ethash::blocks_in_period > algorithm_.max_height) return;
    if (is_kawpow_) search_.build_next_in_background();
    // A pool that gives only the seed leaves the height at the epoch's first, so its end may be near.
    const std::uint64_t next = dataset_->epoch.next_height;
    const bool may_end_soon = next - batch.height <= 100 || (!is_kawpow_ && batch.height % 30'000 == 0);
    if (may_end_soon && next <= algorithm_.max_height && !std::exchange(has_looked_ahead_, true))
      parameters_.caches->start(parameters_.epoch_at(next));
  }

  bool is_building() const override { return search_.is_building(); }

  Pending launch(const Batch& batch, const Slice& /*slice*/) override {
    Work work{.first_nonce = algorithm_.nonce.read(batch.input)};
    std::copy_n(batch.input.begin(), work.header.size(), work.header.begin());
    return gpu_.launch(search_.current(), batch.count, work, Search(batch));
  }

 private:
  void move_to(std::uint64_t height) {
    height_.reset();  // Until all is in place, since a build may be interrupted.
    const ethash::Epoch epoch = parameters_.epoch_at(height);
    if (dataset_ && dataset_->epoch != epoch) dataset_.reset();
    if (!dataset_) {
      // Free host memory is judged later, once other threads have let go of theirs.
      Device alone = gpu_.device();
      alone.shares_host_memory = false;
      DatasetShape::check_fit(alone, algorithm_, epoch);
      parameters_.caches->start(epoch);  // It is made while the kernel compiles.
      has_looked_ahead_ = false;
    }
    search_.move_to(is_kawpow_ ? height / ethash::blocks_in_period : epoch.next_height - 1);
    if (!dataset_) dataset_ = obtain_dataset(gpu_, algorithm_, plan_, epoch, build_control_);
    search_.current().unbind().bind_all(dataset_->parts).bind(results_);
    height_ = height;
  }

  // `number` is KawPow's period, or the last height of Etchash's epoch.
  Kernel build_search(std::uint64_t number) const {
    const ethash::Epoch epoch = parameters_.epoch_at(is_kawpow_ ? number * ethash::blocks_in_period : number);
    const DatasetShape shape(gpu_.device(), epoch);
    const std::uint32_t page_nodes = is_kawpow_ ? 4 : 2;
    ProgramSource source = plan_.source(is_kawpow_ ? "ethash/kawpow.cl" : "ethash/etchash.cl");
    source.define("TEAM", plan_.kernel->team)
        .define("PAGES", epoch.dataset_nodes / page_nodes)
        .define("PARTS", std::bit_ceil(shape.parts));
    if (shape.parts > 1) source.define("PART_PAGES", shape.part_nodes / page_nodes);
    source.add_table("KECCAK_CONSTANTS", keccak::round_constants);
    if (is_kawpow_) source.generated += kawpow_macros(number);
    Kernel kernel(gpu_.device(), is_kawpow_ ? gpu_.build_transient(source) : gpu_.build(source),
                  "search_dataset", plan_.worksize);
    if (is_kawpow_) gpu_.log().verbose("built the program for period {}, with {}", number, source.options);
    return kernel;
  }

  GpuContext& gpu_;
  const Algorithm& algorithm_;
  const ethash::Parameters& parameters_;
  const Plan& plan_;
  const Buffer& results_;
  BuildControl build_control_;
  bool is_kawpow_;
  bool has_looked_ahead_ = false;
  std::optional<std::uint64_t> height_;
  std::shared_ptr<const Dataset> dataset_;
  RollingKernel<Kernel> search_;  // Last, since its end waits for a build that uses the others.
};

KernelSettings suggest_for_ethash(const Device& device, const Algorithm& algorithm) {
  const bool has_teams = device.is_gpu && device.has_fast_local_memory;
  // KawPow's groups share a table, and need 16 KiB of local memory for it and 88 bytes for each hash.
  const bool is_wide = algorithm.family == "kawpow" && device.local_memory >= 40 << 10;
  return {.intensity = 1U << 28,
          .worksize = !has_teams ? 16U
                      : is_wide  ? 256U
                                 : 128U,
          .kernel = has_teams ? "lanes" : "plain"};
}

Family family(std::string_view name, std::uint32_t team) {
  return {.name = name,
          .kernels = {{.name = "plain"}, {.name = "lanes", .team = team}},
          .has_mix = true,
          .suggest = suggest_for_ethash,
          .create = create_pipeline<DatasetPipeline>};
}

}  // namespace

Family kawpow_family() {
  return family("kawpow", 16);
}

Family etchash_family() {
  return family("etchash", 8);
}

}  // namespace sluice::opencl
