#include "crypto/fishhash/fishhash.h"

#include <algorithm>
#include <array>

#include "backend/opencl/families/dag_pipeline.h"
#include "backend/opencl/families/families.h"
#include "crypto/blake3.h"
#include "crypto/keccak.h"

namespace sluice::opencl {
namespace {

// It never changes.
DagSpec fishhash_dag(const Algorithm& algorithm, const Plan& plan, std::uint64_t /*height*/) {
  return ethash_dag(fishhash::parameters_of(algorithm).dataset, plan);
}

ProgramSource fishhash_source(const fishhash::Parameters& parameters, const Plan& plan) {
  ProgramSource source = plan.source("fishhash/fishhash.cl");
  source.define("KARLSEN", parameters.is_karlsen).define("TEAM", plan.kernel->team);
  source.define("PAGES", parameters.dataset.dag_nodes / 2);
  source.add_table("KECCAK_CONSTANTS", keccak::round_constants);
  return source;
}

class FishHashPipeline final : public DagPipeline {
 public:
  explicit FishHashPipeline(const PipelineInputs& inputs)
      : DagPipeline(inputs, {.source_at =
                                 [inputs](std::uint64_t) {
                                   return fishhash_source(fishhash::parameters_of(inputs.algorithm),
                                                          inputs.plan);
                                 },
                             .registers_with_guest = 64}) {}

  Pending launch(const Batch& batch, const Slice& slice) override {
    const Bytes message = fishhash::message_of(fishhash::parameters_of(algorithm), batch.input);
    Opening opening{.first_nonce = algorithm.nonce.read(batch.input)};
    const std::size_t whole_blocks = message.size() - message.size() % opening.block.size();
    opening.chain = blake3::chain_after(ByteView(message).first(whole_blocks));
    std::ranges::copy(ByteView(message).subspan(whole_blocks), opening.block.begin());
    return search(batch, slice, batch.count, opening);
  }

 private:
  // As in cl/fishhash/fishhash.cl.
  struct Opening {
    std::array<cl_uint, 8> chain;
    std::array<cl_uchar, 64> block;
    cl_ulong first_nonce;
  };
};

}  // namespace

Family fishhash_family() {
  return {.name = "fishhash",
          .kernels = {{.name = "plain"}, {.name = "lanes", .team = 8}, nontemporal_kernel(8)},
          .dag = fishhash_dag,
          // Karlsen has a new job every second.
          .settings = {.launch_time = Seconds{0.025}},
          .create = create_pipeline<FishHashPipeline>};
}

}  // namespace sluice::opencl
