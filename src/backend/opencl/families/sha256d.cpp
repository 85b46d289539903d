#include "crypto/sha256d/sha256d.h"

#include <algorithm>
#include <bit>

#include "backend/opencl/families/families.h"
#include "backend/opencl/search/plan.h"

namespace sluice::opencl {
namespace {

// `Header` of cl/sha256d/sha256d.cl.
struct Header {
  sha256d::Midstate midstate;
  cl_uint first_nonce;
  cl_uint one = 1, other_one = 1;
};

ProgramSource source_of(const Plan& plan) {
  ProgramSource source = plan.source("sha256d/sha256d.cl");
  if (plan.kernel->name == "unrolled") source.define("UNROLLED", 1);
  source.add_table("SHA_CONSTANTS", sha256d::round_constants);
  source.add_table("SHA_START", sha256d::initial_state);
  return source;
}

class Sha256dPipeline final : public Pipeline {
 public:
  explicit Sha256dPipeline(const PipelineInputs& inputs)
      : gpu_(inputs.gpu),
        nonce_(inputs.algorithm.nonce),
        vectors_(inputs.plan.vectors.value()),
        search_(gpu_.device(), gpu_.build(source_of(inputs.plan)), "sha256d_search", inputs.plan.worksize) {
    search_.bind(inputs.results);
  }

  Pending launch(const Batch& batch, const Slice& /*slice*/) override {
    const Header header{sha256d::midstate_of(batch.input), static_cast<cl_uint>(nonce_.read(batch.input))};
    return gpu_.launch(search_, (batch.count + vectors_ - 1) / vectors_, header, Search(batch));
  }

 private:
  GpuContext& gpu_;
  NonceField nonce_;
  std::uint32_t vectors_;
  Kernel search_;
};

KernelSettings suggest_for_sha256d(const Device& device, const Algorithm& /*algorithm*/) {
  // A Mali has too few registers for more than one nonce.
  const std::uint32_t most = device.architecture == Architecture::mali ? 1 : 4;
  return {.intensity = 1U << 30, .vectors = std::bit_floor(std::clamp(device.vector_width, 1U, most))};
}

}  // namespace

Family sha256d_family() {
  return {.name = "sha256d",
          .kernels = {{.name = "plain", .aliases = {"poclbm"}},
                      {.name = "unrolled", .aliases = {"phatk", "diablo", "diakgcn"}}},
          .has_vectors = true,
          .suggest = suggest_for_sha256d,
          .create = create_pipeline<Sha256dPipeline>};
}

}  // namespace sluice::opencl
