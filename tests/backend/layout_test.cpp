// A wrong layout seldom changes a hash, so these tests look at the addresses.
#include "backend/opencl/search/scratch.h"
#include "backend/rig.h"

namespace sluice::opencl {
namespace {

constexpr std::uint32_t units = 32, worksize = 4, per_buffer = 8, hashes = 20;

constexpr const char* kernel_source = R"(
#include "common.cl"
typedef uint4 Unit;
#define SCRATCH_UNITS 32
#include "scratch.cl"
KERNEL(1) void test(SCRATCH_PARAMETERS, global uint* places) {
  const uint hash = get_global_id(0);
  const global Unit* buffer = hash < 8 ? b0 : hash < 16 ? b1 : b2;
  for (uint unit = 0; unit < SCRATCH_UNITS; ++unit) {
    places[hash * SCRATCH_UNITS + unit] = unit_at(scratchpad_of(hash, SCRATCH_ARGUMENTS), unit) - buffer;
  }
})";

class Layout : public test::OnDevice {
 protected:
  template <class Formula>
  void check(std::uint32_t strided_index, std::uint32_t mem_chunk, Formula place) {
    const KernelChoice kernel_choice{};
    const Plan plan{.kernel = &kernel_choice,
                    .intensity = hashes,
                    .worksize = worksize,
                    .scratch = ScratchShape{units, 16},
                    .strided_index = strided_index,
                    .mem_chunk = mem_chunk};
    device.max_buffer = plan.scratch->bytes() * (per_buffer + 1);
    ProgramSource source = plan.source("generated.cl");
    source.generated = kernel_source;
    const auto places = run_kernel(source, hashes, worksize, std::vector<cl_uint>(hashes * units),
                                   [&](const GpuContext& gpu, Kernel& kernel) {
                                     Scratch scratch(gpu, plan);
                                     scratch.bind_to(kernel);
                                     return scratch;
                                   });
    for (std::uint32_t hash = 0; hash < hashes; ++hash) {
      const std::uint32_t in_buffer = hash < 16 ? per_buffer : hashes - 16;
      for (std::uint32_t unit = 0; unit < units; ++unit) {
        ASSERT_EQ(places[hash * units + unit], place(hash % per_buffer, unit, in_buffer))
            << hash << ' ' << unit;
      }
    }
  }
};

TEST_F(Layout, ZeroIsContiguous) {
  check(0, 2, [](auto hash, auto unit, auto) { return hash * units + unit; });
}

TEST_F(Layout, OneInterleavesOverABuffer) {
  check(1, 2, [](auto hash, auto unit, auto neighbours) { return unit * neighbours + hash; });
}

TEST_F(Layout, TwoInterleavesChunksOfTwoToTheMemChunkWithinAGroup) {
  for (const std::uint32_t exponent : {0, 3, 5}) {
    check(2, exponent, [chunk = 1U << exponent](auto hash, auto unit, auto) {
      return hash / worksize * worksize * units + unit / chunk * worksize * chunk + hash % worksize * chunk +
             unit % chunk;
    });
  }
}

}  // namespace
}  // namespace sluice::opencl
