#include "backend/opencl/families/families.h"
#include "backend/opencl/families/quantus_line.h"

namespace sluice::opencl {
namespace {

ProgramSource quantus_source(const Plan& plan) {
  ProgramSource source = plan.source("quantus/quantus.cl");
  if (plan.kernel->name == "sieve") source.define("SIEVE", 1);
  add_quantus_tables(source);
  return source;
}

class QuantusPipeline final : public Pipeline {
 public:
  explicit QuantusPipeline(const PipelineInputs& inputs)
      : gpu_(inputs.gpu),
        nonce_(inputs.algorithm.nonce),
        search_(gpu_.device(), gpu_.build(quantus_source(inputs.plan)), "quantus_search",
                inputs.plan.worksize) {
    search_.bind(inputs.results);
  }

  // One kernel for each line of nonces. A line has 60 million on average.
  Pending launch(const Batch& batch, const Slice& /*slice*/) override {
    Bytes input = batch.input;
    for (cl_uint done = 0;;) {
      const QuantusLine line(input, done, batch.count - done);
      Pending pending = gpu_.launch(search_, line.length, line, Search(batch));
      done += line.length;
      if (done == batch.count) return pending;
      nonce_.write(input, nonce_.read(input) + line.length);
    }
  }

 private:
  GpuContext& gpu_;
  NonceField nonce_;
  Kernel search_;
};

}  // namespace

Family quantus_family() {
  return {.name = "quantus",
          .kernels = {{.name = "plain"}, {.name = "sieve"}},
          .has_mix = true,
          .settings = {.intensity = 1U << 30, .launch_time = Seconds{0.05}},
          .take_guest_nonces = take_long_line,
          .create = create_pipeline<QuantusPipeline>};
}

}  // namespace sluice::opencl
