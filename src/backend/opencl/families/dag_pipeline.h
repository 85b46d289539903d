// What the families with a DAG have in common.
#pragma once

#include <cstdint>
#include <functional>

#include "backend/opencl/programs/rolling_kernel.h"
#include "backend/opencl/search/plan.h"

namespace sluice::opencl {

// An epoch's DAG, as Ethash builds it. Its rows are nodes.
DagSpec ethash_dag(const ethash::Epoch& epoch, const Plan& plan);
// The same for a chain's height. The next light cache is made from `notice` blocks before the epoch's end.
DagSpec ethash_dag(const ethash::EpochRule& epochs, std::uint64_t height, std::uint64_t notice,
                   const Plan& plan);

// A search kernel that is compiled anew for each epoch or period. Its parameters begin so:
//   search_dag(BUFFER_PARAMETERS, global Results* results, Search search, ...)
class DagPipeline : public Pipeline {
 public:
  bool move_to(std::uint64_t height) final { return kernels_.move_to(last_height_of_program(height)); }
  void compile_ahead(std::uint64_t height) final;
  bool is_compiling_ahead() const final { return kernels_.is_building(); }

 protected:
  // Other threads call these, so they may use only what outlives the pipeline.
  struct Programs {
    std::function<ProgramSource(std::uint64_t height)> source_at;
    // The first height that needs another program.
    std::function<std::uint64_t(std::uint64_t height)> end_of = [](std::uint64_t) { return UINT64_MAX; };
    bool are_short_lived = false;  // Then they are compiled ahead, and not kept on disk.
  };

  DagPipeline(const PipelineInputs& inputs, Programs programs);

  template <class... Work>
  Pending search(const Batch& batch, std::size_t items, const Work&... work) {
    return gpu.launch(kernels_.current(), items, batch.dag ? batch.dag->parts() : no_dag, results_,
                      Search(batch), work...);
  }

  GpuContext& gpu;
  const Algorithm& algorithm;
  const Plan& plan;
  std::vector<Buffer> no_dag;  // In place of a DAG that the kernel will not touch.

 private:
  std::uint64_t last_height_of_program(std::uint64_t height) const;
  Kernel compile(std::uint64_t height) const;

  const Buffer& results_;
  Programs programs_;
  RollingKernel<Kernel> kernels_;  // Last, since its end waits for a compile that uses the others.
};

}  // namespace sluice::opencl
