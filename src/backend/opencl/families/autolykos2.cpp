#include "crypto/autolykos2/autolykos2.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "backend/opencl/families/families.h"
#include "backend/opencl/search/plan.h"
#include "backend/opencl/search/table_hold.h"

namespace sluice::opencl {
namespace {

TableSpec autolykos_table(const Algorithm& algorithm, const Plan& plan, std::uint64_t height) {
  return {.key = fmt::format("{} {}", algorithm.name, height),
          .rows = autolykos2::rows_at(algorithm, height),
          .row_bytes = sizeof(Hash),
          .source = plan.source("autolykos2/build.cl"),
          .worksize = plan.worksize,
          .constants = {static_cast<cl_uint>(height)},
          .time_under_search = Seconds{algorithm.is_miniature ? 0.1 : 8},
          .expected_row = [height](std::uint32_t index, const ethash::LightCache*) {
            const Hash row = autolykos2::row(index, height);
            return Bytes(row.rbegin(), row.rend());
          }};
}

// Each height has a table of its own. One program serves them all, for as long as they span as many buffers.
class AutolykosPipeline final : public Pipeline {
 public:
  explicit AutolykosPipeline(const PipelineInputs& inputs)
      : gpu_(inputs.gpu),
        algorithm_(inputs.algorithm),
        plan_(inputs.plan),
        results_(inputs.results),
        has_table_(plan_.kernel->name != "tableless"),
        table_(inputs, [this](std::uint64_t height) { return autolykos_table(algorithm_, plan_, height); }) {
    stand_in_.push_back(gpu_.allocate(sizeof(Hash)));
    move_to(inputs.height);
  }

  std::vector<Stage> stages() const override { return {{.weight = 1}}; }

  void prepare(const Batch& batch) override {
    if (batch.height != height_) move_to(batch.height);
    if (has_table_ && batch.job) table_.build_ahead(batch.height + 1);
  }

  // A benchmark waits for this to end, and launches that the user keeps tiny would take hours over a table.
  bool is_building() const override { return table_.is_building() && plan_.intensity >= 1U << 20; }

  Pending launch(const Batch& batch, const Slice& /*slice*/) override {
    const std::uint32_t rows = autolykos2::rows_at(algorithm_, batch.height);
    Work work{.first_nonce = algorithm_.nonce.read(batch.input),
              .inverse = UINT64_MAX / rows,
              .rows = rows,
              .height = static_cast<cl_uint>(batch.height)};
    std::copy_n(batch.input.begin(), work.message.size(), work.message.begin());
    // A row takes twenty times the arithmetic of a hash.
    std::optional<TakenRows> taken = table_.take_rows_ahead(batch.count / 4);
    if (!taken)
      return gpu_.launch(search_.value(), batch.count, work, Search(batch), Chore{}, stand_in_.front());
    const RowRange& it = taken->rows;
    const Chore chore{it.base, it.first, it.end, groups_for(batch.count) / groups_for(it.end - it.first)};
    Pending search = gpu_.launch(search_.value(), batch.count, work, Search(batch), chore, *it.part);
    taken->made.set_value(gpu_.mark());
    return search;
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
  struct Chore {
    cl_uint base = 0, first = 0, end = 0;
    cl_uint period = 1;
  };

  cl_uint groups_for(cl_uint items) const { return (items + plan_.worksize - 1) / plan_.worksize; }

  void move_to(std::uint64_t height) {
    height_.reset();  // Until all is in place, since a build may be interrupted.
    ProgramSource source = plan_.source("autolykos2/search.cl");
    source.define("TEAM", plan_.kernel->team);
    if (has_table_) {
      table_.start(height);
      table_.shape_at(height).define_in(source);
    } else {
      source.define("TABLELESS", 1).define("PARTS", 1);
    }
    if (source.options != options_) {
      search_.emplace(gpu_.device(), gpu_.build(source), "search_table", plan_.worksize);
      options_ = source.options;
    }
    search_.value().unbind().bind(results_).bind_all(has_table_ ? table_.parts_at(height) : stand_in_);
    height_ = height;
  }

  GpuContext& gpu_;
  const Algorithm& algorithm_;
  const Plan& plan_;
  const Buffer& results_;
  bool has_table_;
  std::optional<std::uint64_t> height_;
  TableHold table_;
  std::vector<Buffer> stand_in_;  // For a table that the kernel will not touch.
  std::string options_;           // That `search_` was built with.
  std::optional<Kernel> search_;
};

KernelSettings suggest_for_autolykos(const Device& device, const Algorithm& algorithm) {
  // A CPU would need longer for a table than a block lasts, unless the table is a miniature's.
  return !device.is_gpu && algorithm.is_miniature ? KernelSettings{.kernel = "plain"} : KernelSettings{};
}

}  // namespace

Family autolykos2_family() {
  const auto is_gpu = [](const Device& it) { return it.is_gpu; };
  return {.name = "autolykos2",
          .kernels = {{.name = "plain", .suits = is_gpu},
                      {.name = "lanes", .team = 2, .suits = is_gpu},
                      {.name = "tableless", .suits = [](const Device& it) { return !it.is_gpu; }}},
          .suggest = suggest_for_autolykos,
          .create = create_pipeline<AutolykosPipeline>};
}

}  // namespace sluice::opencl
