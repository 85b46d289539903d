#include "crypto/quantus/quantus.h"

#include <algorithm>
#include <bit>
#include <span>
#include <utility>
#include <vector>

#include "backend/opencl/families/families.h"
#include "backend/opencl/families/quantus_tables.h"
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

bool has_matrix_units(const Device& device) {
  return device.fast_path == FastPath::nvidia_ptx && device.nvidia_generation >= 8;
}

ProgramSource quantus_source(const Device& device, const Plan& plan) {
  ProgramSource source = plan.source("quantus/quantus.cl");
  if (plan.kernel->name != "plain") source.define("SIEVE", 1);
  if (plan.kernel->name == "matrix")
    source.define("MATRIX", 1).define("MATRIX_UNITS", has_matrix_units(device));
  source.add_table("NONCE_STEPS", std::bit_cast<quantus::Block>(quantus::nonce_steps));
  source.add_table("FULL_CONSTANTS", values_of(quantus::full_constants));
  source.add_table("PARTIAL_CONSTANTS", values_of(quantus::partial_constants));
  source.add_table("DIAGONAL", values_of(quantus::diagonal));
  source.add_table("AFTER_FULL", values_of(quantus_tables().after_full));
  source.add_table("AFTER_PARTIAL", values_of(quantus_tables().after_partial));
  source.add_table("ECHOES", values_of(quantus_tables().echoes));
  return source;
}

class QuantusPipeline final : public Pipeline {
 public:
  explicit QuantusPipeline(const PipelineInputs& inputs)
      : gpu_(inputs.gpu),
        nonce_(inputs.algorithm.nonce),
        matrices_(gpu_.upload(std::as_bytes(std::span(quantus_tables().matrices)))),
        search_(gpu_.device(), gpu_.build(quantus_source(gpu_.device(), inputs.plan)), "quantus_search",
                inputs.plan.worksize) {
    search_.bind(inputs.results, matrices_);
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
  Buffer matrices_;
  Kernel search_;
};

KernelSettings suggest_for_quantus(const Device& device, const Algorithm& /*algorithm*/) {
  return {.intensity = 1U << 30,
          .worksize = device.is_gpu && device.has_fast_local_memory ? 256U : 64U,
          .kernel = has_matrix_units(device) ? "matrix" : "sieve",
          .launch_time = Seconds{0.05}};
}

}  // namespace

Family quantus_family() {
  return {.name = "quantus",
          .kernels = {{.name = "plain"},
                      {.name = "sieve"},
                      {.name = "matrix", .team = 32, .suits = has_matrix_units}},
          .has_mix = true,
          .suggest = suggest_for_quantus,
          .create = create_pipeline<QuantusPipeline>};
}

}  // namespace sluice::opencl
