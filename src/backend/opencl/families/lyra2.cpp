#include "crypto/lyra2/lyra2.h"

#include "backend/opencl/families/families.h"
#include "backend/opencl/search/scratch.h"

namespace sluice::opencl {
namespace {

// `Opening` of cl/lyra2/lyra2.cl: the host absorbs every block before the nonce.
struct Opening {
  lyra2::State state;
  std::array<cl_ulong, 16> tail;
  cl_ulong first_nonce;
  cl_uint tail_blocks;
  cl_uint nonce_offset;
};

Opening open_batch(const Algorithm& algorithm, Bytes input) {
  const std::size_t nonce_at = algorithm.nonce.position(input.size());
  const std::size_t tail_at = nonce_at - nonce_at % lyra2::block_bytes;
  Opening opening{.first_nonce = algorithm.nonce.read(input),
                  .nonce_offset = static_cast<cl_uint>(nonce_at - tail_at)};
  algorithm.nonce.write(input, 0);
  const Bytes message = lyra2::padded_message(input, std::any_cast<lyra2::Version>(algorithm.parameters));
  opening.state = lyra2::absorb(ByteView(message).first(tail_at));
  const ByteView tail = ByteView(message).subspan(tail_at);
  opening.tail_blocks = static_cast<cl_uint>(tail.size() / lyra2::block_bytes);
  for (std::size_t word = 0; word < tail.size() / 8; ++word) {
    opening.tail.at(word) = load_integer(tail.subspan(8 * word, 8), ByteOrder::little);
  }
  return opening;
}

ProgramSource lyra2_source(const Plan& plan, const Device& device) {
  ProgramSource source = plan.source("lyra2/lyra2.cl");
  if (plan.kernel->name == "cells") source.define("MALI", 1);
  if (plan.kernel->name == "lanes") source.options += device.option_for_more_registers();
  return source;
}

class Lyra2Pipeline final : public Pipeline {
 public:
  explicit Lyra2Pipeline(const PipelineInputs& inputs)
      : gpu_(inputs.gpu),
        algorithm_(inputs.algorithm),
        lanes_(inputs.plan.kernel->lanes),
        program_(gpu_.build(lyra2_source(inputs.plan, gpu_.device()))),
        scratch_(gpu_, inputs.plan),
        states_(gpu_.allocate(std::uint64_t{scratch_.capacity()} * saved_state_bytes)) {
    for (const char* name : {"lyra2_start", "lyra2_set_up", "lyra2_wander", "lyra2_finish"}) {
      Kernel& kernel = kernels_.emplace_back(gpu_.device(), program_, name, inputs.plan.worksize * lanes_);
      scratch_.bind_to(kernel).bind(states_);
    }
    kernels_[finish].bind(inputs.results);
  }

  // The weights are the rows read or written in a step.
  std::vector<Stage> stages() const override {
    const unsigned passes = std::any_cast<lyra2::Version>(algorithm_.parameters).time_cost;
    constexpr std::uint32_t rows = lyra2::rows;
    return {{}, {.steps = rows - 2, .weight = 3}, {.steps = rows * passes, .weight = 4.0 * passes}, {}};
  }

  Pending launch(const Batch& batch, const Slice& slice) override {
    Kernel& kernel = kernels_[slice.stage];
    const std::size_t items = std::size_t{batch.count} * lanes_;
    if (slice.stage == start) return gpu_.launch(kernel, items, open_batch(algorithm_, batch.input));
    if (slice.stage == finish) return gpu_.launch(kernel, items, Search(batch));
    return gpu_.launch(kernel, items, slice.first, slice.end);
  }

 private:
  enum StageIndex : std::size_t { start, run_setup, wander, finish };
  static constexpr std::size_t saved_state_bytes = 160;

  GpuContext& gpu_;
  const Algorithm& algorithm_;
  std::uint32_t lanes_;
  Program program_;
  Scratch scratch_;
  Buffer states_;
  std::vector<Kernel> kernels_;
};

KernelSettings suggest_for_lyra2(const Device& device, const Algorithm& /*algorithm*/) {
  if (!device.is_gpu) return {.intensity = 4 * device.compute_units, .strided_index = 0};
  // Row-sized chunks keep a group within few pages, with the rows that it visits in step side by side.
  return {.intensity = 64 * device.compute_units, .strided_index = 2, .mem_chunk = 0};
}

}  // namespace

Family lyra2_family() {
  return {.name = "lyra2",
          .kernels = {{.name = "plain"},
                      {.name = "lanes", .lanes = 4},
                      {.name = "cells", .lanes = 4, .suits = is_phone_gpu}},
          .scratch =
              [](const Algorithm&) {
                return ScratchShape{lyra2::rows, lyra2::row_bytes};
              },
          .suggest = suggest_for_lyra2,
          .create = create_pipeline<Lyra2Pipeline>};
}

}  // namespace sluice::opencl
