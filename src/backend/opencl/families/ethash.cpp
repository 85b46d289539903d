#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "backend/opencl/families/dataset.h"
#include "backend/opencl/families/ethash_source.h"
#include "backend/opencl/families/families.h"
#include "backend/opencl/programs/rolling_kernel.h"
#include "backend/opencl/search/table_hold.h"

namespace sluice::opencl {
namespace {

// Ethash has a program for each epoch, and ProgPoW one for each period of each epoch.
class EthashPipeline final : public Pipeline {
 public:
  explicit EthashPipeline(const PipelineInputs& inputs)
      : gpu_(inputs.gpu),
        algorithm_(inputs.algorithm),
        parameters_(ethash::parameters_of(algorithm_)),
        plan_(inputs.plan),
        results_(inputs.results),
        dataset_(inputs,
                 [this](std::uint64_t height) { return dataset_spec(parameters_.epochs.at(height), plan_); }),
        search_([this](std::uint64_t last_height) { return build_search(last_height); }) {
    move_to(inputs.height);
  }

  std::vector<Stage> stages() const override { return {{.weight = 1}}; }

  void prepare(const Batch& batch) override {
    if (batch.height != height_) move_to(batch.height);
    if (!batch.job) return;
    if (parameters_.progpow) {
      const std::uint64_t next = last_of_program(last_of_program(batch.height) + 1);
      search_.build_ahead({next, last_of_program(next + 1)});
    }
    // A pool that gives only the seed leaves the height at the epoch's first, so its end may be near.
    const std::uint64_t end = parameters_.epochs.end_of(batch.height);
    const bool may_be_by_seed = !parameters_.progpow && batch.height % parameters_.epochs.blocks == 0;
    if (end - batch.height <= 100 || may_be_by_seed) dataset_.prepare_ahead(end);
  }

  bool is_building() const override { return search_.is_building(); }

  Pending launch(const Batch& batch, const Slice& /*slice*/) override {
    Work work{.first_nonce = algorithm_.nonce.read(batch.input)};
    std::copy_n(batch.input.begin(), work.header.size(), work.header.begin());
    return gpu_.launch(search_.current(), work_items_for(batch.count), work, Search(batch));
  }

 private:
  // As in cl/ethash/pages.cl.
  struct Work {
    Hash header;
    cl_ulong first_nonce;
  };

  // With copies of ProgPoW's table, each work-item takes several hashes in turn.
  std::uint32_t work_items_for(std::uint32_t hashes) const {
    if (!parameters_.progpow || progpow_copies(plan_, gpu_.device()) == 1) return hashes;
    constexpr std::uint32_t at_once_in_a_unit = 1024;
    return std::min(hashes, gpu_.device().compute_units * at_once_in_a_unit);
  }

  // A program goes by the last height that it serves.
  std::uint64_t last_of_program(std::uint64_t height) const {
    return parameters_.end_of_program(std::min(height, algorithm_.max_height)) - 1;
  }

  void move_to(std::uint64_t height) {
    height_.reset();  // Until all is in place, since a build may be interrupted.
    dataset_.start(height);
    search_.move_to(last_of_program(height));
    search_.current().unbind().bind_all(dataset_.parts_at(height)).bind(results_);
    height_ = height;
  }

  Kernel build_search(std::uint64_t height) const {
    ProgramSource source = ethash_source(parameters_, plan_, gpu_.device(), height);
    dataset_.shape_at(height).define_in(source);
    const auto& progpow = parameters_.progpow;
    Kernel kernel(gpu_.device(), progpow ? gpu_.build_transient(source) : gpu_.build(source),
                  "search_dataset", plan_.worksize);
    if (progpow)
      gpu_.log().verbose("built the program for period {}, with {}", height / progpow->period,
                         source.options);
    return kernel;
  }

  GpuContext& gpu_;
  const Algorithm& algorithm_;
  const ethash::Parameters& parameters_;
  const Plan& plan_;
  const Buffer& results_;
  std::optional<std::uint64_t> height_;
  TableHold dataset_;
  RollingKernel<Kernel> search_;  // Last, since its end waits for a build that uses the others.
};

KernelSettings suggest_for_ethash(const Device& device, const Algorithm& algorithm) {
  if (!ethash::parameters_of(algorithm).progpow || !device.has_on_chip_memory()) return {};
  // ProgPoW's groups share a table, and need 16 KiB of local memory for it and 88 bytes for each hash.
  return {.worksize = has_room_for_copies(device) ? 1024U : device.local_memory >= 40 << 10 ? 256U : 128U};
}

}  // namespace

Family ethash_family() {
  return {.name = "ethash",
          .kernels = {{.name = "plain"}, {.name = "lanes", .team = 16}},
          .has_mix = true,
          .suggest = suggest_for_ethash,
          .create = create_pipeline<EthashPipeline>};
}

}  // namespace sluice::opencl
