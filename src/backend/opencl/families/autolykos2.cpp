#include "crypto/autolykos2/autolykos2.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <optional>

#include "backend/opencl/families/dag_pipeline.h"
#include "backend/opencl/families/families.h"

namespace sluice::opencl {
namespace {

// Each height has a DAG of its own.
DagSpec autolykos_dag(const Algorithm& algorithm, const Plan& plan, std::uint64_t height) {
  return {.key = fmt::format("{} {}", algorithm.first().name, height),
          .rows = autolykos2::rows_at(algorithm, height),
          .row_bytes = sizeof(Hash),
          .source = plan.source("autolykos2/build.cl"),
          .worksize = plan.worksize,
          .constants = {static_cast<cl_uint>(height)},
          .expected_row =
              [height](std::uint32_t index, const ethash::LightCache*) {
                const Hash row = autolykos2::row(index, height);
                return Bytes(row.rbegin(), row.rend());
              },
          .next_height = height + 1,
          .next_is_near = true,
          .prefetch_time = Seconds{algorithm.is_miniature ? 0.1 : 8}};
}

ProgramSource autolykos_source(const Plan& plan) {
  ProgramSource source = plan.source("autolykos2/search.cl");
  source.define("TEAM", plan.kernel->team);
  if (!plan.kernel->uses_dag) source.define("TABLELESS", 1).define("PARTS", 1);
  return source;
}

class AutolykosPipeline final : public DagPipeline {
 public:
  // A program serves until the DAG grows, since it may then span more buffers.
  explicit AutolykosPipeline(const PipelineInputs& inputs)
      : DagPipeline(inputs, {.source_at = [inputs](std::uint64_t) { return autolykos_source(inputs.plan); },
                             .end_of =
                                 [has_dag = inputs.plan.kernel->uses_dag](std::uint64_t height) {
                                   constexpr std::uint64_t step = autolykos2::blocks_in_step;
                                   return has_dag ? height - height % step + step : UINT64_MAX;
                                 }}) {}

  Pending launch(const Batch& batch, const Slice& slice) override {
    const std::uint32_t rows = autolykos2::rows_at(algorithm, batch.height);
    Work work{.first_nonce = algorithm.nonce.read(batch.input),
              .inverse = UINT64_MAX / rows,
              .rows = rows,
              .height = static_cast<cl_uint>(batch.height)};
    std::copy_n(batch.input.begin(), work.message.size(), work.message.begin());
    // A row takes twenty times the arithmetic of a hash.
    const auto next = batch.next_dag ? batch.next_dag->take_rows(batch.count / 4) : std::nullopt;
    if (!next) return search(batch, slice, batch.count, work, Prefetch{}, no_dag.front());
    const Prefetch prefetch{next->base, next->first, next->end,
                            groups_for(batch.count) / groups_for(next->end - next->first)};
    Pending launch = search(batch, slice, batch.count, work, prefetch, *next->part);
    batch.next_dag->wait_for(gpu.mark());
    return launch;
  }

 private:
  // These two are as in cl/autolykos2/search.cl.
  struct Work {
    Hash message;
    cl_ulong first_nonce;
    cl_ulong inverse;
    cl_uint rows;
    cl_uint height;
  };
  struct Prefetch {
    cl_uint base = 0, first = 0, end = 0;
    cl_uint period = 1;
  };

  cl_uint groups_for(cl_uint items) const { return (items + plan.worksize - 1) / plan.worksize; }
};

KernelSettings suggest_for_autolykos(const Device& device, const Algorithm& algorithm) {
  // A CPU would need longer for a DAG than a block lasts, unless the DAG is a miniature's.
  return !device.is_gpu && algorithm.is_miniature ? KernelSettings{.kernel = "plain"} : KernelSettings{};
}

}  // namespace

Family autolykos2_family() {
  const auto is_gpu = [](const Device& it) { return it.is_gpu; };
  return {.name = "autolykos2",
          .kernels = {{.name = "plain", .suits = is_gpu},
                      {.name = "lanes", .team = 2, .suits = is_gpu},
                      nontemporal_kernel(2),
                      {.name = "tableless",
                       .suits = [](const Device& it) { return !it.is_gpu; },
                       .uses_dag = false}},
          .dag = autolykos_dag,
          .suggest = suggest_for_autolykos,
          .create = create_pipeline<AutolykosPipeline>};
}

}  // namespace sluice::opencl
