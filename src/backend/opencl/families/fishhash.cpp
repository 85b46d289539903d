#include "crypto/fishhash/fishhash.h"

#include <algorithm>
#include <array>
#include <vector>

#include "backend/opencl/families/dataset.h"
#include "backend/opencl/families/families.h"
#include "backend/opencl/search/table_hold.h"
#include "crypto/blake3.h"
#include "crypto/keccak.h"

namespace sluice::opencl {
namespace {

class FishHashPipeline final : public Pipeline {
 public:
  explicit FishHashPipeline(const PipelineInputs& inputs)
      : gpu_(inputs.gpu),
        nonce_(inputs.algorithm.nonce),
        parameters_(fishhash::parameters_of(inputs.algorithm)),
        dataset_(inputs, [this, &plan = inputs.plan](
                             std::uint64_t) { return dataset_spec(parameters_.dataset, plan); }),
        search_(start_and_build(inputs.plan)) {
    search_.bind_all(dataset_.parts_at(0)).bind(inputs.results);
  }

  std::vector<Stage> stages() const override { return {{.weight = 1}}; }

  Pending launch(const Batch& batch, const Slice& /*slice*/) override {
    const Bytes message = fishhash::message_of(parameters_, batch.input);
    Opening opening{.first_nonce = nonce_.read(batch.input)};
    const std::size_t whole_blocks = message.size() - message.size() % opening.block.size();
    opening.chain = blake3::chain_after(ByteView(message).first(whole_blocks));
    std::ranges::copy(ByteView(message).subspan(whole_blocks), opening.block.begin());
    return gpu_.launch(search_, batch.count, opening, Search(batch));
  }

 private:
  // As in cl/fishhash/fishhash.cl.
  struct Opening {
    std::array<cl_uint, 8> chain;
    std::array<cl_uchar, 64> block;
    cl_ulong first_nonce;
  };

  // The program is compiled while the dataset is built.
  Kernel start_and_build(const Plan& plan) {
    dataset_.start(0);
    ProgramSource source = plan.source("fishhash/fishhash.cl");
    source.define("KARLSEN", parameters_.is_karlsen).define("TEAM", plan.kernel->team);
    source.define("PAGES", parameters_.dataset.dataset_nodes / 2);
    source.add_table("KECCAK_CONSTANTS", keccak::round_constants);
    dataset_.shape_at(0).define_in(source);
    return {gpu_.device(), gpu_.build(source), "search_dataset", plan.worksize};
  }

  GpuContext& gpu_;
  NonceField nonce_;
  const fishhash::Parameters& parameters_;
  TableHold dataset_;
  Kernel search_;
};

}  // namespace

Family fishhash_family() {
  return {.name = "fishhash",
          .kernels = {{.name = "plain"}, {.name = "lanes", .team = 8}},
          // Karlsen has a new job every second.
          .settings = {.launch_time = Seconds{0.025}},
          .create = create_pipeline<FishHashPipeline>};
}

}  // namespace sluice::opencl
