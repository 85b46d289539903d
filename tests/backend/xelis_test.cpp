#include <array>
#include <cstdint>
#include <random>
#include <vector>

#include "backend/rig.h"
#include "crypto/xelis/xelis.h"

namespace sluice::opencl {
namespace {

// The kernels estimate with floats, which whole hashes hardly ever take to their limits.
class XelisArithmetic : public test::OnDevice {
 protected:
  using Case = std::array<std::uint64_t, 4>;

  // The statements turn `x`, a ulong4, into its result.
  std::vector<Case> on_device(std::string_view statements, const std::vector<Case>& cases) {
    ProgramSource source{.file = "generated.cl"};
    source.generated = fmt::format(
        "#include \"common.cl\"\n#include \"xelis/arithmetic.cl\"\n"
        "kernel void test(global ulong4* cases) {{\n"
        "ulong4 x = cases[get_global_id(0)]; {}; cases[get_global_id(0)] = x; }}",
        statements);
    if (device.fast_path == FastPath::nvidia_ptx) source.define("NVIDIA_PTX", 1);
    return run_kernel(source, cases.size(), 1, cases, [](auto&&...) { return 0; });
  }

  // Of any length, and often with long runs of equal bits.
  std::uint64_t awkward() {
    const std::uint64_t bits = random_() % 2 == 0 ? random_() : UINT64_MAX << random_() % 64;
    return (random_() % 8 == 0 ? 0 : bits >> (random_() % 2 == 0 ? 0 : random_() % 64)) + random_() % 3 - 1;
  }

 private:
  std::mt19937_64 random_{1};
};

TEST_F(XelisArithmetic, RootsAreExactAroundEverySquare) {
  std::vector<Case> cases{{0xfffffffe00000000, 0xfffffffe00000001, 0xfffffffffffffbff, 0xfffffffffffffc00}};
  for (std::uint64_t small = 0; cases.size() < 1 << 16; ++small) {
    for (const std::uint64_t s : {small, UINT32_MAX - small, awkward() & UINT32_MAX})
      cases.push_back({s * s - 1, s * s, s * s + s, awkward()});
  }
  const std::vector<Case> roots =
      on_device("x = (ulong4)(root(x.x), root(x.y), root(x.z), root(x.w))", cases);
  EXPECT_EQ(roots.front(), (Case{0xfffffffe, 0x100000000, 0x100000000, 0x100000001}));
  for (std::size_t i = 0; i < cases.size(); ++i) {
    for (std::size_t k = 0; k < 4; ++k) ASSERT_EQ(roots[i][k], xelis::root(cases[i][k])) << cases[i][k];
  }
}

TEST_F(XelisArithmetic, DivisionsAreExactAtAnyLength) {
  std::vector<Case> cases{{0x7fffffff80000000, 0, 0, 0x80000000ffffffff},
                          {0x8000000000000000, 0xfffffffffffffffe, 0, 0x8000000000000001},
                          {0xfffffffffffffffe, 1, 0xffffffff, UINT64_MAX},
                          {UINT64_MAX, UINT64_MAX, 0, 1}};
  const std::vector<Case> known{{0xfffffffd00000007, 0x7ffffff600000007},
                                {UINT64_MAX, INT64_MAX},
                                {0xffffffff, 0x100000000},
                                {UINT64_MAX, 0}};
  while (cases.size() < 1 << 16) {
    const Case it{awkward(), awkward(), cases.size() % 2 == 0 ? 0 : awkward(), awkward()};
    if ((it[2] | it[3]) != 0) cases.push_back(it);
  }
  const std::vector<Case> results = on_device(
      "Division d = divide(wide(x.x, x.y), wide(x.z, x.w)); x = (ulong4)(d.quotient, d.remainder, 0, 0)",
      cases);
  EXPECT_EQ(std::vector(results.begin(), results.begin() + 4), known);
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const xelis::Division right = xelis::divide({cases[i][0], cases[i][1]}, {cases[i][2], cases[i][3]});
    ASSERT_EQ(results[i], (Case{right.quotient, right.remainder})) << testing::PrintToString(cases[i]);
  }
}

}  // namespace
}  // namespace sluice::opencl
