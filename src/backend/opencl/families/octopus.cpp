#include "crypto/octopus/octopus.h"

#include <cstdint>
#include <optional>
#include <span>

#include "backend/opencl/families/dataset.h"
#include "backend/opencl/families/families.h"
#include "backend/opencl/families/octopus_tables.h"
#include "backend/opencl/search/table_hold.h"
#include "crypto/keccak.h"

namespace sluice::opencl {
namespace {

class OctopusPipeline final : public Pipeline {
 public:
  explicit OctopusPipeline(const PipelineInputs& inputs)
      : gpu_(inputs.gpu),
        nonce_(inputs.algorithm.nonce),
        epochs_(octopus::epochs_of(inputs.algorithm)),
        plan_(inputs.plan),
        is_plain_(plan_.kernel->name == "plain"),
        results_(inputs.results),
        dataset_(inputs, [this](std::uint64_t height) { return dataset_spec(epochs_.at(height), plan_); }) {
    move_to(inputs.height);
  }

  std::vector<Stage> stages() const override { return {{.weight = 1}}; }

  void prepare(const Batch& batch) override {
    const std::uint64_t end = epochs_.end_of(batch.height);
    if (end != end_of_epoch_) move_to(batch.height);
    if (batch.job && end - batch.height <= blocks_of_notice) dataset_.prepare_ahead(end);

    const octopus::Key key = octopus::key_of(batch.input);
    if (key == key_) return;
    const OctopusTables tables = (is_plain_ ? point_table : transform_tables)(octopus::Curve(key));
    tables_ = gpu_.upload(std::as_bytes(std::span(tables)));
    key_ = key;
  }

  Pending launch(const Batch& batch, const Slice& /*slice*/) override {
    const Work work{key_.value(), nonce_.read(batch.input)};
    const auto before_batch = static_cast<std::size_t>(work.first_nonce % octopus::group);
    return gpu_.launch(search_.value(), before_batch + batch.count, tables_, work, Search(batch));
  }

 private:
  // As in cl/ethash/pages.cl.
  struct Work {
    octopus::Key header;
    cl_ulong first_nonce;
  };

  // A few minutes' worth.
  static constexpr std::uint64_t blocks_of_notice = 300;

  void move_to(std::uint64_t height) {
    end_of_epoch_.reset();  // Until all is in place, since a build may be interrupted.
    dataset_.start(height);
    ProgramSource source = plan_.source("octopus/octopus.cl");
    source.define("TEAM", is_plain_ ? 1 : 8)
        .define("PAGES", epochs_.at(height).dataset_nodes / octopus::page_nodes);
    source.add_table("KECCAK_CONSTANTS", keccak::round_constants);
    source.add_table("ROOTS_OF_32", roots_of_32());
    if (!is_plain_) source.options += gpu_.device().option_for_more_registers();
    dataset_.shape_at(height).define_in(source);
    search_.emplace(gpu_.device(), gpu_.build(source), "search_dataset", plan_.worksize)
        .bind_all(dataset_.parts_at(height))
        .bind(results_);
    end_of_epoch_ = epochs_.end_of(height);
  }

  GpuContext& gpu_;
  NonceField nonce_;
  const ethash::EpochRule& epochs_;
  const Plan& plan_;
  bool is_plain_;
  const Buffer& results_;
  TableHold dataset_;
  std::optional<std::uint64_t> end_of_epoch_;
  std::optional<Kernel> search_;
  std::optional<octopus::Key> key_;  // That the tables are for.
  Buffer tables_;
};

}  // namespace

Family octopus_family() {
  return {
      .name = "octopus",
      .kernels = {{.name = "plain", .team = octopus::group}, {.name = "transforms", .team = octopus::group}},
      // Conflux has two jobs a second, and each voids the last.
      .settings = {.launch_time = Seconds{0.015}},
      .create = create_pipeline<OctopusPipeline>};
}

}  // namespace sluice::opencl
