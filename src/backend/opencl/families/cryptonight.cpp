#include "backend/opencl/families/cryptonight_source.h"
#include "backend/opencl/families/families.h"
#include "backend/opencl/programs/rolling_kernel.h"
#include "backend/opencl/search/scratch.h"
#include "crypto/keccak.h"

namespace sluice::opencl {
namespace {

using cryptonight::Base;
using cryptonight::Variant;

Variant variant_of(const Algorithm& algorithm) {
  return std::any_cast<Variant>(algorithm.parameters);
}

// `Message` of cl/cryptonight/ends.cl.
struct Message {
  explicit Message(ByteView input) {
    const Bytes padded = keccak::padded(input, keccak::rate_256);
    for (std::size_t i = 0; i < padded.size(); ++i) bytes.at(i) = padded[i];
    blocks = padded.size() / keccak::rate_256;
  }
  std::array<std::uint8_t, 3 * keccak::rate_256> bytes{};
  cl_ulong blocks;
};

class CryptoNightPipeline final : public Pipeline {
 public:
  explicit CryptoNightPipeline(const PipelineInputs& inputs)
      : gpu_(inputs.gpu),
        plan_(inputs.plan),
        variant_(variant_of(inputs.algorithm)),
        lanes_{1, variant_.base == Base::gpu ? 16U : 8U, cryptonight_team(variant_, plan_), 8, 1},
        ends_(gpu_.build(cryptonight_ends_source(variant_, plan_, gpu_.device()))),
        sweeps_(gpu_.build(cryptonight_sweeps_source(variant_, plan_, gpu_.device()))),
        scratch_(gpu_, plan_),
        states_(gpu_.allocate(std::uint64_t{scratch_.capacity()} * saved_bytes)),
        start_(kernel_of(ends_, "cn_start", start)),
        fill_(kernel_of(sweeps_, "cn_fill", fill)),
        absorb_(kernel_of(sweeps_, "cn_absorb", absorb)),
        finish_(kernel_of(ends_, "cn_finish", finish)),
        loop_([this](std::uint64_t height) { return build_loop(height); }) {
    finish_.bind(inputs.results);
  }

  // The weights are a GPU's times, in visits to a cell.
  std::vector<Stage> stages() const override {
    const std::uint32_t runs = variant_.cells() / 8, absorbed = runs * (variant_.absorbs_heavily() ? 2 : 1);
    const bool is_float = variant_.base == Base::gpu;
    const double visits = is_float ? 18 : variant_.has(cryptonight::heavy) ? 3 : 2;
    return {{},
            {.steps = is_float ? runs / 64 : runs, .weight = 2.0 * runs},
            {.steps = variant_.iterations, .weight = visits * variant_.iterations},
            {.steps = absorbed, .weight = 2.0 * absorbed},
            {}};
  }

  bool move_to(std::uint64_t height) override { return loop_.move_to(variant_.base == Base::r ? height : 0); }
  void compile_ahead(std::uint64_t height) override {
    if (variant_.base == Base::r) loop_.build_ahead({height + 1});
  }
  bool is_compiling_ahead() const override { return loop_.is_building(); }

  Pending launch(const Batch& batch, const Slice& slice) override {
    const std::size_t items = std::size_t{batch.count} * lanes_[slice.stage];
    if (slice.stage == start) return gpu_.launch(start_, items, Message(batch.input));
    if (slice.stage == finish) return gpu_.launch(finish_, items, Search(batch));
    Kernel& kernel = slice.stage == fill ? fill_ : slice.stage == loop ? loop_.current() : absorb_;
    return gpu_.launch(kernel, items, slice.first, slice.end);
  }

 private:
  enum StageIndex : std::size_t { start, fill, loop, absorb, finish };
  static constexpr std::size_t saved_bytes = 416;

  Kernel kernel_of(const Program& program, const char* name, StageIndex stage) const {
    Kernel kernel(gpu_.device(), program, name, plan_.worksize * lanes_[stage]);
    if (stage != start && stage != finish) scratch_.bind_to(kernel);
    kernel.bind(states_);
    return kernel;
  }

  Kernel build_loop(std::uint64_t height) const {
    const ProgramSource source = cryptonight_loop_source(variant_, plan_, gpu_.device(), height);
    if (variant_.base != Base::r) return kernel_of(gpu_.build(source), "cn_loop", loop);
    Kernel kernel = kernel_of(gpu_.build_transient(source), "cn_loop", loop);
    gpu_.log().verbose("built the program for height {}", height);
    return kernel;
  }

  GpuContext& gpu_;
  const Plan& plan_;
  Variant variant_;
  std::array<std::uint32_t, 5> lanes_;  // For each stage.
  Program ends_, sweeps_;
  Scratch scratch_;
  Buffer states_;
  Kernel start_, fill_, absorb_, finish_;
  RollingKernel<Kernel> loop_;  // Last, since its end waits for a build that uses the others.
};

ScratchShape scratch(const Algorithm& algorithm) {
  return {.units = variant_of(algorithm).cells(), .unit_bytes = 16};
}

// More hashes in flight fill the memory system better, but lengthen a batch, which a new job throws away.
std::uint32_t hashes_for_each_unit(const Device& device, const Variant& variant) {
  if (variant.base == Base::gpu) return device.is_gpu ? 48 : 1;
  if (!device.is_gpu) return 4;
  if (variant.iterations > 1U << 18 || variant.has(cryptonight::heavy)) return 224;
  // A data-centre GPU ends a batch of cn/upx2 so soon that the ends of its launches count.
  return variant.iterations <= 1U << 14 && device.memory > 64ULL << 30 ? 1024 : 256;
}

KernelSettings suggest_for_cryptonight(const Device& device, const Algorithm& algorithm) {
  const Variant variant = variant_of(algorithm);
  const bool is_nvidia = device.fast_path == FastPath::nvidia_ptx;
  // The memory bounds a heavy batch, and small groups spread it more evenly.
  return {.intensity = hashes_for_each_unit(device, variant) * device.compute_units,
          .worksize = is_nvidia && variant.has(cryptonight::heavy) ? std::optional(16U) : std::nullopt,
          .strided_index = is_nvidia || !device.has_on_chip_memory() ? 0U : 2U};
}

}  // namespace

Family cryptonight_family() {
  return {.name = "cryptonight",
          .serves = [](const Algorithm& algorithm) { return variant_of(algorithm).base != Base::gpu; },
          .kernels = {{.name = "plain", .lanes = 8},
                      {.name = "tables",
                       .lanes = 8,
                       .suits = [](const Device& it) { return it.has_on_chip_memory(); }},
                      {.name = "lanes", .lanes = 8},
                      {.name = "four-tables", .lanes = 8, .suits = is_phone_gpu}},
          .scratch = scratch,
          .suggest = suggest_for_cryptonight,
          .create = create_pipeline<CryptoNightPipeline>};
}

Family cryptonight_gpu_family() {
  Family family = cryptonight_family();
  family.serves = [](const Algorithm& algorithm) { return variant_of(algorithm).base == Base::gpu; };
  family.kernels = {{.name = "lanes", .lanes = 16, .aliases = {"plain", "tables", "four-tables"}}};
  return family;
}

}  // namespace sluice::opencl
