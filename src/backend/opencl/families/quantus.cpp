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

// What the sieve adds after each linear layer.
struct SieveConstants {
  SieveConstants();

  // The last is for the layer that opens the second permutation.
  std::array<quantus::State, quantus::full_rounds + 1> after_full;
  std::array<quantus::Element, quantus::partial_rounds> after_partial;  // To element 0 alone.
};

SieveConstants::SieveConstants() {
  std::copy(quantus::full_constants.begin() + 1, quantus::full_constants.end(), after_full.begin());
  after_full[quantus::full_rounds - 1] = {1, 1};  // The padding.
  after_full.back() = quantus::full_constants.front();

  // Those of the full round after the partial ones are carried back, through one inner layer after another,
  // to the full round before. Nothing passes through element 0's power, which has no inverse here.
  quantus::State inverses;
  quantus::Element weight = 1;
  for (std::size_t i = 1; i < quantus::width; ++i) {
    inverses[i] = quantus::diagonal[i].inverse();
    weight += inverses[i];
  }
  quantus::State& owed = after_full[quantus::full_rounds / 2 - 1];
  for (std::size_t round = quantus::partial_rounds; round-- > 0;) {
    quantus::Element total;
    for (std::size_t i = 1; i < quantus::width; ++i) total += owed[i] * inverses[i];
    total = total * weight.inverse();
    after_partial[round] = owed[0] - total;
    for (std::size_t i = 1; i < quantus::width; ++i) owed[i] = (owed[i] - total) * inverses[i];
    owed[0] = quantus::partial_constants[round];
  }
}

ProgramSource quantus_source(const Plan& plan) {
  ProgramSource source = plan.source("quantus/quantus.cl");
  if (plan.kernel->name == "sieve") source.define("SIEVE", 1);
  source.add_table("NONCE_STEPS", std::bit_cast<quantus::Block>(quantus::nonce_steps));
  source.add_table("FULL_CONSTANTS", values_of(quantus::full_constants));
  source.add_table("PARTIAL_CONSTANTS", values_of(quantus::partial_constants));
  source.add_table("DIAGONAL", values_of(quantus::diagonal));
  const SieveConstants constants;
  source.add_table("AFTER_FULL", values_of(constants.after_full));
  source.add_table("AFTER_PARTIAL", values_of(constants.after_partial));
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

  std::vector<Stage> stages() const override { return {{.weight = 1}}; }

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

  static Line line_from(ByteView input, cl_uint first_index, cl_uint longest) {
    Line line{.midstate = quantus::midstate_of(input),
              .first_block = quantus::last_block_of(input),
              .first_index = first_index};
    line.length = std::min(longest, quantus::line_length(line.first_block));
    quantus::State state = quantus::outer(quantus::absorb(line.midstate, line.first_block));
    for (std::size_t i = 0; i < state.size(); ++i) state[i] += quantus::full_constants[0][i];
    line.rising = std::exchange(state[0], 0);
    line.falling = std::exchange(state[4], 0);
    for (quantus::Element& element : state) element = element.power(7);
    line.steady = quantus::outer(state);
    for (std::size_t i = 0; i < state.size(); ++i) line.steady[i] += quantus::full_constants[1][i];
    return line;
  }

  GpuContext& gpu_;
  NonceField nonce_;
  Kernel search_;
};

KernelSettings suggest_for_quantus(const Device& device, const Algorithm& /*algorithm*/) {
  return {.intensity = 1U << 30,
          .worksize = device.is_gpu && device.has_fast_local_memory ? 128U : 64U,
          .kernel = "sieve",
          .launch_time = Seconds{0.05}};
}

}  // namespace

Family quantus_family() {
  return {.name = "quantus",
          .kernels = {{.name = "plain"}, {.name = "sieve"}},
          .has_mix = true,
          .suggest = suggest_for_quantus,
          .create = create_pipeline<QuantusPipeline>};
}

}  // namespace sluice::opencl
