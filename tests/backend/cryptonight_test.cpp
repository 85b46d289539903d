#include <bit>
#include <cmath>
#include <random>

#include "backend/rig.h"
#include "support/root_edges.h"

namespace sluice::opencl {
namespace {

class CryptoNightOnDevice : public test::OnDevice {
 protected:
  // Replaces each item by the expression's value for it, `x`.
  template <class Value>
  std::vector<Value> map(std::string_view type, std::string_view expression,
                         const std::vector<Value>& items) {
    ProgramSource source{.file = "generated.cl"};
    source.generated = fmt::format(
        "#include \"common.cl\"\n#include \"cryptonight/arithmetic.cl\"\n"
        "kernel void test(global {0}* items) {{\n"
        "const {0} x = items[get_global_id(0)]; items[get_global_id(0)] = {1}; }}",
        type, expression);
    if (device.fast_path == FastPath::nvidia_ptx) source.define("NVIDIA_PTX", 1);
    return run_kernel(source, items.size(), 1, items, [](auto&&...) { return 0; });
  }
};

TEST_F(CryptoNightOnDevice, TheRootIsExactAtItsEdges) {
  std::vector<std::uint64_t> numbers, roots;
  for (const auto& [n, root] : test::root_edges()) {
    numbers.push_back(n);
    roots.push_back(root);
  }
  EXPECT_EQ(map("ulong", "integer_root(x)", numbers), roots);
}

TEST_F(CryptoNightOnDevice, DivisionIsExactAroundMultiples) {
  std::mt19937_64 random(2);
  std::vector<std::array<std::uint64_t, 2>> cases, expected;
  while (cases.size() < 1 << 16) {
    const std::uint64_t divisor =
        (cases.size() < 16 ? -(cases.size() / 8) : random()) % (1ULL << 32) | 0x80000001;
    const std::uint64_t n = random() >> random() % 40, multiple = n - n % divisor;
    for (const std::uint64_t x : {n, multiple, multiple - 1, ~n}) {
      cases.push_back({x, divisor});
      expected.push_back({(x / divisor & 0xffffffff) | x % divisor << 32, 0});
    }
  }
  EXPECT_EQ(map("ulong2", "(ulong2)(divide(x.x, x.y), 0)", cases), expected);
}

TEST_F(CryptoNightOnDevice, FloatDivisionByIntegersRoundsAsTheCpuDoes) {
  std::mt19937 random(3);
  const auto any_float = [&] {
    return std::ldexp(static_cast<float>(static_cast<std::int32_t>(random() | 1)),
                      static_cast<int>(random() % 60) - 30);
  };
  std::vector<std::array<float, 4>> cases, expected;
  while (cases.size() < 1 << 15) {
    const float x = any_float(), y = any_float();
    cases.push_back({x, y, 0, x});
    expected.push_back({x / y, y / x, 0, 1});
  }
  EXPECT_EQ(map("float4", "quotient(x, x.yxxx)", cases), expected);
}

}  // namespace
}  // namespace sluice::opencl
