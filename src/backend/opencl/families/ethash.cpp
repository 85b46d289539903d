#include <algorithm>
#include <cstdint>

#include "backend/opencl/families/dag_pipeline.h"
#include "backend/opencl/families/ethash_source.h"
#include "backend/opencl/families/families.h"

namespace sluice::opencl {
namespace {

DagSpec ethash_dag_at(const Algorithm& algorithm, const Plan& plan, std::uint64_t height) {
  const ethash::Parameters& parameters = ethash::parameters_of(algorithm);
  // A pool that gives only the seed leaves the height at the epoch's first, so its end may be near.
  const bool may_be_by_seed = !parameters.progpow && height % parameters.epochs.blocks == 0;
  return ethash_dag(parameters.epochs, height, may_be_by_seed ? UINT64_MAX : 100, plan);
}

class EthashPipeline final : public DagPipeline {
 public:
  explicit EthashPipeline(const PipelineInputs& inputs) : DagPipeline(inputs, programs_for(inputs)) {}

  Pending launch(const Batch& batch, const Slice& slice) override {
    Work work{.first_nonce = algorithm.nonce.read(batch.input)};
    std::copy_n(batch.input.begin(), work.header.size(), work.header.begin());
    return search(batch, slice, work_items_for(batch.count), work);
  }

 private:
  // As in cl/ethash/pages.cl.
  struct Work {
    Hash header;
    cl_ulong first_nonce;
  };

  // Ethash has a program for each epoch, and ProgPoW one for each period of each epoch.
  static Programs programs_for(const PipelineInputs& inputs) {
    const ethash::Parameters& parameters = ethash::parameters_of(inputs.algorithm);
    return {.source_at =
                [&parameters, inputs](std::uint64_t height) {
                  return ethash_source(parameters, inputs.plan, inputs.gpu.device(), height);
                },
            .end_of = [&parameters](std::uint64_t height) { return parameters.end_of_program(height); },
            .are_short_lived = parameters.progpow.has_value(),
            .registers_with_guest = 72};
  }

  // With copies of ProgPoW's table, each work-item takes several hashes in turn.
  std::uint32_t work_items_for(std::uint32_t hashes) const {
    if (!ethash::parameters_of(algorithm).progpow || progpow_copies(plan, gpu.device()) == 1) return hashes;
    constexpr std::uint32_t at_once_in_a_unit = 1024;
    return std::min(hashes, gpu.device().compute_units * at_once_in_a_unit);
  }
};

KernelSettings suggest_for_ethash(const Device& device, const Algorithm& algorithm) {
  if (!device.has_on_chip_memory()) return {};
  // A guest's group then has a warp for each of a compute unit's four schedulers.
  if (algorithm.dual) return {.worksize = 128};
  if (!ethash::parameters_of(algorithm).progpow) return {};
  // ProgPoW's groups share a table, and need 16 KiB of local memory for it and 88 bytes for each hash.
  return {.worksize = has_room_for_copies(device) ? 1024U : device.local_memory >= 40 << 10 ? 256U : 128U};
}

}  // namespace

Family ethash_family() {
  return {.name = "ethash",
          .kernels = {{.name = "plain"}, {.name = "lanes", .team = 16}, nontemporal_kernel(16)},
          .has_mix = true,
          .dag = ethash_dag_at,
          .suggest = suggest_for_ethash,
          .create = create_pipeline<EthashPipeline>};
}

}  // namespace sluice::opencl
