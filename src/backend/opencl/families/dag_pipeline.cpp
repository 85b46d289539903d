#include "backend/opencl/families/dag_pipeline.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "crypto/keccak.h"
#include "crypto/words.h"

namespace sluice::opencl {

DagSpec ethash_dag(const ethash::Epoch& epoch, const Plan& plan) {
  Plan own = plan;
  own.worksize = std::min(plan.worksize, 128U);
  ProgramSource source = own.source("ethash/dataset.cl");
  source.define("TEAM", plan.kernel->width() > 1 && own.worksize % 4 == 0 ? 4 : 1);
  source.add_table("KECCAK_CONSTANTS", keccak::round_constants);
  return {.key = fmt::format("{} {} {} {}", to_hex(epoch.seed), epoch.cache_nodes, epoch.dag_nodes,
                             epoch.parents),
          .rows = epoch.dag_nodes,
          .row_bytes = sizeof(ethash::Node),
          .light_cache = epoch,
          .source = source,
          .worksize = own.worksize,
          .constants = {epoch.cache_nodes, UINT32_MAX / epoch.cache_nodes, epoch.parents},
          .expected_row = [](std::uint32_t row, const ethash::LightCache* cache) {
            const std::vector<ethash::Node> node = cache->dag_nodes(row, 1);
            const ByteView bytes = bytes_in(node);
            return Bytes(bytes.begin(), bytes.end());
          }};
}

DagSpec ethash_dag(const ethash::EpochRule& epochs, std::uint64_t height, std::uint64_t notice,
                   const Plan& plan) {
  DagSpec spec = ethash_dag(epochs.at(height), plan);
  spec.next_height = epochs.end_of(height);
  spec.next_is_near = spec.next_height - height <= notice;
  return spec;
}

DagPipeline::DagPipeline(const PipelineInputs& inputs, Programs programs)
    : gpu(inputs.gpu),
      algorithm(inputs.algorithm),
      plan(inputs.plan),
      inputs_(inputs),
      programs_(std::move(programs)),
      kernels_([this](std::uint64_t height) { return compile(height); }) {
  no_dag.push_back(gpu.allocate(sizeof(Hash)));
}

void DagPipeline::compile_ahead(std::uint64_t height) {
  if (!programs_.are_short_lived) return;
  const std::uint64_t next = last_height_of_program(last_height_of_program(height) + 1);
  kernels_.build_ahead({next, last_height_of_program(next + 1)});
}

// Each program is known by this number.
std::uint64_t DagPipeline::last_height_of_program(std::uint64_t height) const {
  return programs_.end_of(std::min(height, algorithm.max_height)) - 1;
}

DagPipeline::Kernels DagPipeline::compile(std::uint64_t height) const {
  ProgramSource source = programs_.source_at(height);
  if (plan.kernel->uses_dag)
    DagShape(gpu.device(), family_of(algorithm).dag(algorithm, plan, height)).define_in(source);
  const auto build = [&](const ProgramSource& it) {
    return Kernel(gpu.device(), programs_.are_short_lived ? gpu.build_transient(it) : gpu.build(it),
                  "search_dag", plan.worksize);
  };
  Kernels kernels{build(source),
                  plan.guest ? std::optional(build(with_guest(source, plan, programs_.registers_with_guest)))
                             : std::nullopt};
  if (programs_.are_short_lived)
    gpu.log().verbose("built the program for the period that ends at height {}, with {}", height,
                      source.options);
  return kernels;
}

}  // namespace sluice::opencl
