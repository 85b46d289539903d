#include "crypto/octopus/octopus.h"

#include <cstdint>
#include <optional>
#include <span>

#include "backend/opencl/families/dag_pipeline.h"
#include "backend/opencl/families/families.h"
#include "backend/opencl/families/octopus_tables.h"
#include "crypto/keccak.h"

namespace sluice::opencl {
namespace {

DagSpec octopus_dag(const Algorithm& algorithm, const Plan& plan, std::uint64_t height) {
  constexpr std::uint64_t blocks_in_a_few_minutes = 300;
  return ethash_dag(octopus::epochs_of(algorithm), height, blocks_in_a_few_minutes, plan);
}

bool has_transforms(const Plan& plan) {
  return plan.kernel->name != "plain";
}

ProgramSource octopus_source(const PipelineInputs& inputs, std::uint64_t height) {
  ProgramSource source = inputs.plan.source("octopus/octopus.cl");
  source.define("TEAM", has_transforms(inputs.plan) ? 8 : 1)
      .define("PAGES", octopus::epochs_of(inputs.algorithm).at(height).dag_nodes / octopus::page_nodes);
  source.add_table("KECCAK_CONSTANTS", keccak::round_constants);
  source.add_table("ROOTS_OF_32", roots_of_32());
  if (has_transforms(inputs.plan)) source.options += inputs.gpu.device().option_for_more_registers();
  return source;
}

class OctopusPipeline final : public DagPipeline {
 public:
  explicit OctopusPipeline(const PipelineInputs& inputs)
      : DagPipeline(inputs, {.source_at = [inputs](std::uint64_t at) { return octopus_source(inputs, at); },
                             .end_of = [&epochs = octopus::epochs_of(inputs.algorithm)](
                                           std::uint64_t height) { return epochs.end_of(height); }}) {}

  Pending launch(const Batch& batch, const Slice& slice) override {
    const Work work{octopus::key_of(batch.input), algorithm.nonce.read(batch.input)};
    if (work.header != key_) {
      const OctopusTables tables =
          (has_transforms(plan) ? transform_tables : point_table)(octopus::Curve(work.header));
      tables_ = gpu.upload(std::as_bytes(std::span(tables)));
      key_ = work.header;
    }
    const auto before_batch = static_cast<std::size_t>(work.first_nonce % octopus::group);
    return search(batch, slice, before_batch + batch.count, tables_, work);
  }

 private:
  // As in cl/ethash/pages.cl.
  struct Work {
    octopus::Key header;
    cl_ulong first_nonce;
  };

  std::optional<octopus::Key> key_;  // That the tables are for.
  Buffer tables_;
};

}  // namespace

Family octopus_family() {
  return {.name = "octopus",
          .kernels = {{.name = "plain", .team = octopus::group},
                      {.name = "transforms", .team = octopus::group},
                      nontemporal_kernel(octopus::group)},
          .dag = octopus_dag,
          // Conflux has two jobs a second, and each voids the last.
          .settings = {.launch_time = Seconds{0.015}},
          .create = create_pipeline<OctopusPipeline>};
}

}  // namespace sluice::opencl
