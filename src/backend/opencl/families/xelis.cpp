#include "crypto/xelis/xelis.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "backend/opencl/families/families.h"
#include "backend/opencl/families/quantus_line.h"
#include "backend/opencl/search/scratch.h"
#include "crypto/aes.h"

namespace sluice::opencl {
namespace {

constexpr ScratchShape xelis_scratchpad{.units = xelis::half_values / 4, .unit_bytes = 64};

// `Work` of cl/xelis/fill.cl.
struct XelisWork {
  std::array<std::uint8_t, 128> padded{};
  cl_ulong first_nonce = 0;
};

class XelisPipeline final : public Pipeline {
 public:
  explicit XelisPipeline(const PipelineInputs& inputs)
      : inputs_(inputs),
        gpu_(inputs.gpu),
        plan_(inputs.plan),
        nonce_(inputs.algorithm.nonce),
        lanes_(plan_.kernel->lanes),
        program_(gpu_.build(source())),
        scratch_(gpu_, plan_),
        walkers_(gpu_.allocate(scratch_.capacity() * walker_bytes)),
        fill_(kernel_of("xelis_fill", lanes_)),
        begin_pass_(kernel_of("xelis_begin_pass", 1)),
        walk_(kernel_of("xelis_walk", 1)),
        digest_(kernel_of("xelis_digest", lanes_)),
        finish_(kernel_of("xelis_finish", 1)) {
    begin_pass_.bind(walkers_);
    walk_.bind(walkers_);
    finish_.bind(inputs.results);
    if (!plan_.guest) return;
    walk_with_guest_.emplace(gpu_.device(), gpu_.build(with_guest(source(), plan_)), "xelis_walk",
                             plan_.worksize);
    scratch_.bind_to(*walk_with_guest_).bind(walkers_);
  }

  // A step of the fill is two blocks of each quarter, and one of the digest is a chunk of 1 KiB.
  std::vector<Stage> stages() const override {
    const Stage pass{.steps = xelis::half_values, .weight = 48, .hosts_guest = true};
    return {{.steps = xelis_scratchpad.units / 8, .weight = 2},  {}, pass, {}, pass,
            {.steps = xelis_scratchpad.units / 16, .weight = 2}, {}};
  }

  Pending launch(const Batch& batch, const Slice& slice) override {
    const std::size_t hashes = batch.count;
    const cl_uint pass = slice.stage < begin_second_pass ? 0 : 1;
    switch (slice.stage) {
      case fill:
        return gpu_.launch(fill_, hashes * lanes_, work_of(batch), 2 * slice.first, 2 * slice.end);
      case begin_first_pass:
      case begin_second_pass:
        return gpu_.launch(begin_pass_, hashes, pass);
      case first_pass:
      case second_pass:
        if (!slice.guest) return gpu_.launch(walk_, hashes, pass, slice.first, slice.end);
        return launch_with_guest(inputs_, walk_with_guest_.value(), hashes, *slice.guest, GuestPlace::last,
                                 pass, slice.first, slice.end);
      case digest:
        return gpu_.launch(digest_, hashes * lanes_, slice.first, slice.end);
      default:
        return gpu_.launch(finish_, hashes, Search(batch));
    }
  }

 private:
  enum StageIndex : std::size_t {
    fill,
    begin_first_pass,
    first_pass,
    begin_second_pass,
    second_pass,
    digest,
    finish
  };
  static constexpr std::uint64_t walker_bytes = 24;

  ProgramSource source() const {
    ProgramSource source = plan_.source("xelis/xelis.cl");
    if (plan_.kernel->name == "ahead") source.define("READ_AHEAD", 1);
    source.add_table("AES_TABLE", aes_table);
    return source;
  }

  Kernel kernel_of(const char* name, std::size_t lanes) const {
    Kernel kernel(gpu_.device(), program_, name, plan_.worksize * lanes);
    scratch_.bind_to(kernel);
    return kernel;
  }

  XelisWork work_of(const Batch& batch) const {
    XelisWork work{.first_nonce = nonce_.read(batch.input)};
    std::ranges::copy(batch.input, work.padded.begin());
    return work;
  }

  PipelineInputs inputs_;
  GpuContext& gpu_;
  const Plan& plan_;
  NonceField nonce_;
  std::uint32_t lanes_;
  Program program_;
  Scratch scratch_;
  Buffer walkers_;
  Kernel fill_, begin_pass_, walk_, digest_, finish_;
  std::optional<Kernel> walk_with_guest_;
};

// Enough to keep the memory busy. More would only lengthen a batch, and a new job comes every few seconds.
KernelSettings suggest_for_xelis(const Device& device, const Algorithm& /*algorithm*/) {
  if (!device.is_gpu) return {.intensity = 4 * device.compute_units};
  const auto gibibytes = static_cast<std::uint32_t>(device.memory >> 30);
  // For each compute unit, a data-centre GPU's memory serves three times as many walks as a gaming GPU's.
  if (gibibytes >= 64) return {.intensity = 160 * device.compute_units};
  // Intel counts far smaller units than the others, so the memory is a second guide to a GPU's size.
  return {.intensity = std::min(std::max(64 * device.compute_units, 3072U), 512 * (gibibytes + 1))};
}

}  // namespace

Family xelis_family() {
  return {.name = "xelis",
          .kernels = {{.name = "plain"}, {.name = "ahead", .lanes = 8}},
          .scratch = [](const Algorithm&) { return xelis_scratchpad; },
          .settings = {.strided_index = 0},
          .suggest = suggest_for_xelis,
          .create = create_pipeline<XelisPipeline>};
}

}  // namespace sluice::opencl
