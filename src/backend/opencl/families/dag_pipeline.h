// What the families with a DAG have in common.
#pragma once

#include <cstdint>
#include <functional>

#include "backend/opencl/families/quantus_line.h"
#include "backend/opencl/programs/rolling_kernel.h"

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
  std::vector<Stage> stages() const final { return {{.weight = 1, .hosts_guest = true}}; }
  bool move_to(std::uint64_t height) final { return kernels_.move_to(last_height_of_program(height)); }
  void compile_ahead(std::uint64_t height) final;
  bool is_compiling_ahead() const final { return kernels_.is_building(); }

 protected:
  // Other threads call these, so they may use only what outlives the pipeline.
  struct Programs {
    std::function<ProgramSource(std::uint64_t height)> source_at;
    // The first height that needs another program.
    std::function<std::uint64_t(std::uint64_t height)> end_of = [](std::uint64_t) { return UINT64_MAX; };
    bool are_short_lived = false;                       // Then they are compiled ahead, and not kept on disk.
    std::optional<std::uint32_t> registers_with_guest;  // As for `with_guest`.
  };

  DagPipeline(const PipelineInputs& inputs, Programs programs);

  template <class... Work>
  Pending search(const Batch& batch, const Slice& slice, std::size_t items, const Work&... work) {
    const std::vector<Buffer>& dag = batch.dag ? batch.dag->parts() : no_dag;
    Kernels& kernels = kernels_.current();
    if (!slice.guest) return gpu.launch(kernels.alone, items, dag, inputs_.results, Search(batch), work...);
    return launch_with_guest(inputs_, kernels.with_guest.value(), items, *slice.guest, GuestPlace::first, dag,
                             inputs_.results, Search(batch), work...);
  }

  GpuContext& gpu;
  const Algorithm& algorithm;
  const Plan& plan;
  std::vector<Buffer> no_dag;  // In place of a DAG that the kernel will not touch.

 private:
  struct Kernels {
    Kernel alone;
    std::optional<Kernel> with_guest;
  };

  std::uint64_t last_height_of_program(std::uint64_t height) const;
  Kernels compile(std::uint64_t height) const;

  PipelineInputs inputs_;
  Programs programs_;
  RollingKernel<Kernels> kernels_;  // Last, since its end waits for a compile that uses the others.
};

}  // namespace sluice::opencl
