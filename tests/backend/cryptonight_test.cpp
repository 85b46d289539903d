#include <bit>
#include <cmath>
#include <random>
#include <set>

#include "backend/opencl/programs/rolling_kernel.h"
#include "backend/rig.h"
#include "support/root_edges.h"
#include "support/vectors.h"

namespace sluice::opencl {
namespace {

class CryptoNightOnDevice : public test::OnDevice {
 protected:
  // Opening a searcher passes the variant's first vector through it. This adds the vectors of the longest
  // inputs.
  void check_vectors(std::string_view name, const KernelSettings& settings, std::size_t most) {
    const auto searcher = open(*find_algorithm(name), settings);
    std::vector<test::Vector> vectors = test::load_vectors("cryptonight");
    std::erase_if(vectors, [&](const test::Vector& it) { return it.algorithm->name != name; });
    ASSERT_GE(vectors.size(), most);
    for (const test::Vector& vector : std::span(vectors).last(most)) {
      EXPECT_EQ(to_hex(digest(*searcher, vector.input, vector.height).hash), vector.hash)
          << name << ": " << vector.source;
    }
  }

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

TEST_F(CryptoNightOnDevice, EveryTweakGivesItsKnownAnswers) {
  for (const char* name :
       {"cn-lite/0", "cn/rto", "cn/ccx", "cn/r", "cn-heavy/tube", "cn-heavy/xhv", "cn-pico"}) {
    check_vectors(name, {.intensity = 1, .worksize = 1}, 1);
  }
}

TEST_F(CryptoNightOnDevice, CnGpuNeedsNoExactDivision) {
  device.divides_exactly = false;
  check_vectors("cn/gpu", {.intensity = 1, .worksize = 1}, 0);
}

TEST_F(CryptoNightOnDevice, LanesShareTheLinesOfCnR) {
  check_vectors("cn/r", {.intensity = 1, .worksize = 1, .kernel = "lanes"}, 0);
}

// These vectors have all four final hashes, inputs of one and two blocks, and the top of the root's range.
TEST_F(CryptoNightOnDevice, EveryKernelAndLayoutIsRightForEveryHashOfABatch) {
  const Algorithm& algorithm = *find_algorithm("cn/upx2");
  const auto hasher = algorithm.make_hasher(algorithm);
  device.has_fast_local_memory = true;
  device.max_buffer = 4 << 17;
  Bytes input(algorithm.max_input, 0x5a);
  constexpr std::uint64_t first = 0x00fffffc;
  for (const auto& [layout, kernel] : {std::pair{0U, "plain"}, {1U, "tables"}, {2U, "lanes"}}) {
    const KernelSettings settings{.intensity = 10, .worksize = 2, .strided_index = layout, .kernel = kernel};
    check_vectors(algorithm.name, settings, 9);
    algorithm.nonce.write(input, first);
    const auto result = open(algorithm, settings, Seconds{0.002})
                            ->run({.input = input, .count = 9, .target = UINT64_MAX}, stop);
    ASSERT_EQ(result.found.size(), 9U);
    for (const Found& found : result.found) {
      algorithm.nonce.write(input, first + found.index);
      EXPECT_EQ(found.digest, hasher->hash(input, 0)) << kernel << ", hash " << found.index;
    }
  }
}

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

TEST(RollingKernel, BuildsEachOf500HeightsOnceAheadOfTimeAndKeepsTwo) {
  const auto alive = std::make_shared<int>();
  std::atomic<int> builds = 0, builds_in_the_foreground = 0;
  RollingKernel<std::pair<std::uint64_t, std::shared_ptr<int>>> kernel(
      [&, caller = std::this_thread::get_id()](std::uint64_t height) {
        ++builds;
        if (std::this_thread::get_id() == caller) ++builds_in_the_foreground;
        return std::pair(height, alive);
      });
  for (std::uint64_t height = 1000; height < 1500; ++height) {
    for (int batch = 0; batch < 2; ++batch) {
      kernel.move_to(height);
      ASSERT_LE(alive.use_count(), 4);  // This test's, the one in use, and the next on its way into a future.
      kernel.build_next_in_background();
      ASSERT_EQ(kernel.current().first, height);
    }
  }
  EXPECT_EQ(builds_in_the_foreground, 1);
  kernel.move_to(7);
  EXPECT_EQ(kernel.current().first, 7U);
  EXPECT_EQ(builds, 502);
}

}  // namespace
}  // namespace sluice::opencl
