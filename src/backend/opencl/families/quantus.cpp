#include "crypto/quantus/quantus.h"

#include <algorithm>
#include <array>
#include <bit>
#include <span>
#include <utility>
#include <vector>

#include "backend/opencl/families/families.h"
#include "backend/opencl/search/plan.h"

namespace sluice::opencl {
namespace {

std::vector<std::uint64_t> values_of(std::span<const quantus::Element> elements) {
  std::vector<std::uint64_t> values;
  for (const quantus::Element element : elements) values.push_back(element.value());
  return values;
}

std::vector<std::uint64_t> values_of(std::span<const quantus::State> states) {
  std::vector<quantus::Element> elements;
  for (const quantus::State& state : states) elements.insert(elements.end(), state.begin(), state.end());
  return values_of(elements);
}

ProgramSource quantus_source(const Plan& plan, const quantus::Addends& addends) {
  ProgramSource source = plan.source("quantus/quantus.cl");
  if (plan.kernel->name == "sieve") source.define("SIEVE", 1);
  source.add_table("NONCE_STEPS", std::bit_cast<quantus::Block>(quantus::nonce_steps));
  source.add_table("FULL_CONSTANTS", values_of(quantus::full_constants));
  source.add_table("PARTIAL_CONSTANTS", values_of(quantus::partial_constants));
  source.add_table("DIAGONAL", values_of(quantus::diagonal));
  source.add_table("FULL_ADDENDS", values_of(addends.full));
  source.add_table("PARTIAL_ADDENDS", values_of(addends.partial));
  return source;
}

class QuantusPipeline final : public Pipeline {
 public:
  explicit QuantusPipeline(const PipelineInputs& inputs)
      : gpu_(inputs.gpu),
        nonce_(inputs.algorithm.nonce),
        search_(gpu_.device(), gpu_.build(quantus_source(inputs.plan, addends_)), "quantus_search",
                inputs.plan.worksize) {
    search_.bind(inputs.results);
  }

  // One kernel for each line of nonces. A line has 60 million on average.
  Pending launch(const Batch& batch, const Slice& /*slice*/) override {
    Bytes input = batch.input;
    for (cl_uint done = 0;;) {
      const Line line = line_from(input, done, batch.count - done);
      Pending pending = gpu_.launch(search_, line.length, line, Search(batch));
      done += line.length;
      if (done == batch.count) return pending;
      nonce_.write(input, nonce_.read(input) + line.length);
    }
  }

 private:
  // As in cl/quantus/quantus.cl.
  struct Line {
    quantus::State midstate;
    quantus::Block first_block;
    quantus::Element rising, falling;
    quantus::State steady;
    cl_uint first_index;
    cl_uint length;
  };

  Line line_from(ByteView input, cl_uint first_index, cl_uint longest) const {
    Line line{.midstate = quantus::midstate_of(input),
              .first_block = quantus::last_block_of(input),
              .first_index = first_index};
    line.length = std::min(longest, quantus::line_length(line.first_block));
    quantus::State state = quantus::outer(quantus::absorb(line.midstate, line.first_block));
    for (std::size_t i = 0; i < state.size(); ++i) state[i] += quantus::full_constants[0][i];
    line.rising = std::exchange(state[0], 0);
    line.falling = std::exchange(state[4], 0);
    for (std::size_t i = 0; i < state.size(); ++i) line.steady[i] = state[i].power(7) + addends_.full[0][i];
    return line;
  }

  GpuContext& gpu_;
  NonceField nonce_;
  quantus::Addends addends_;
  Kernel search_;
};

}  // namespace

Family quantus_family() {
  return {.name = "quantus",
          .kernels = {{.name = "plain"}, {.name = "sieve"}},
          .has_mix = true,
          .settings = {.intensity = 1U << 30, .launch_time = Seconds{0.05}},
          .create = create_pipeline<QuantusPipeline>};
}

}  // namespace sluice::opencl
