// Every kernel of every family, against the known answers and the CPU. A new family needs only its vectors.
// $SLUICE_LONG adds every algorithm with every kernel, and all vectors.
#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "backend/rig.h"
#include "support/vectors.h"

namespace sluice {
namespace {

// Each costs a compile, so each should reach code that no other does.
struct KernelCase {
  std::string_view algorithm;
  KernelSettings settings;
  std::size_t vectors = 0;     // The last so many, which have the longest inputs.
  std::uint32_t hashes = 0;    // Of a batch in which the CPU checks every one.
  std::size_t input_size = 0;  // Of that batch, if not the known answer's.
  std::uint64_t max_buffer = 0;
  std::vector<std::uint64_t> heights;  // Of further batches.
};

constexpr std::size_t all_vectors = SIZE_MAX;

std::vector<KernelCase> chosen_cases() {
  const auto one_hash = [](const char* kernel) {
    return KernelSettings{.intensity = 1, .worksize = 1, .kernel = kernel};
  };
  const auto layout = [](std::uint32_t hashes, std::uint32_t index, const char* kernel) {
    return KernelSettings{.intensity = hashes, .worksize = 2, .strided_index = index, .kernel = kernel};
  };
  const auto team = [](const char* kernel) { return KernelSettings{.worksize = 32, .kernel = kernel}; };
  return {// With 133 bytes, the nonce straddles two blocks.
          {"lyra2v2-webchain", layout(6, 0, "plain"), all_vectors, 5, 133, 24 << 20},
          {"lyra2v2-webchain", layout(6, 1, "lanes"), all_vectors, 5, 133, 24 << 20},
          {"lyra2v2-webchain", layout(6, 2, "lanes"), 0, 5, 133, 24 << 20},
          {"lyra2v2-webchain", layout(6, 0, "cells"), 0, 5, 133, 24 << 20},
          {"lyra2v2-webchain", layout(6, 2, "cells"), all_vectors, 5, 133, 24 << 20},
          {"lyra2-webchain", layout(2, 1, "cells"), all_vectors},
          {"lyra2-webchain", layout(2, 0, "plain"), all_vectors},
          {"lyra2-webchain", layout(2, 1, "lanes"), all_vectors},
          // These vectors have all four final hashes, inputs of one and two blocks, and the top of the root's
          // range.
          {"cn/upx2", layout(10, 0, "plain"), 9, 9, 407, 4 << 17},
          {"cn/upx2", layout(10, 1, "tables"), 9, 9, 407, 4 << 17},
          {"cn/upx2", layout(10, 2, "lanes"), 9, 9, 407, 4 << 17},
          {"cn/upx2", layout(10, 0, "four-tables"), 9, 9, 407, 4 << 17},
          {"cn/r", layout(2, 1, "four-tables"), 1},
          {"cn-heavy/tube", layout(2, 2, "four-tables"), 1},
          {"cn-lite/0", one_hash("plain"), 1},
          {"cn/rto", one_hash("plain"), 1},
          {"cn/ccx", one_hash("plain"), 1},
          {"cn/r", one_hash("plain"), 1},
          {"cn/r", one_hash("lanes")},
          {"cn-heavy/tube", one_hash("plain"), 1},
          {"cn-heavy/xhv", one_hash("plain"), 1},
          {"cn-pico", one_hash("plain"), 1},
          {"cn/gpu", one_hash("lanes")},
          {"fishhash-mini", team("lanes"), 0, 37, 0, 100 << 10},
          {"karlsenhashv2-mini", team("nontemporal"), 0, 37, 0, 100 << 10},
          {"karlsenhashv2-mini", team("plain"), 0, 37, 0, 100 << 10},
          // Their batches begin and end within a group of 32 nonces.
          {"octopus-mini", team("plain"), 0, 37, 0, 300 << 10},
          {"octopus-mini", team("transforms"), 0, 37, 0, 300 << 10},
          // A new period, a new epoch within a period, and the forks.
          {"kawpow-mini", team("lanes"), 0, 37, 0, 300 << 10, {93}},
          {"meraki-mini", team("plain"), 0, 37, 0, 300 << 10, {27'499, 27'500}},
          {"progpowz-mini", team("lanes"), 0, 37},
          {"meowpow-mini", team("nontemporal"), 0, 37},
          {"etchash-mini", team("plain"), 0, 37, 0, 300 << 10, {11'700'000}},
          {"etchash-mini", team("lanes"), 0, 37, 0, 300 << 10},
          {"xelishashv3", layout(6, 0, "plain"), all_vectors, 5, 0, 3 << 20},
          {"xelishashv3", layout(6, 2, "ahead"), all_vectors, 5, 0, 3 << 20},
          // A new height, and a table that grows from one buffer to three.
          {"autolykos2-mini", team("plain"), 0, 37, 0, 128 << 10, {417'793}},
          {"autolykos2-mini", team("lanes"), 0, 37, 0, 128 << 10, {1'400'000}},
          {"autolykos2", {.worksize = 1, .kernel = "tableless"}, all_vectors}};
}

// Those, and what they leave out: a kernel, or any algorithm of a family that they do not name.
std::vector<KernelCase> all_cases() {
  std::vector<KernelCase> cases = chosen_cases();
  std::set<std::string_view> named_families;
  for (const KernelCase& it : cases) named_families.insert(find_algorithm(it.algorithm)->family);
  for (const auto* table : {&algorithms(), &miniatures()}) {
    for (const Algorithm& algorithm : *table) {
      if (algorithm.dag_memory && !algorithm.is_miniature) continue;
      for (const opencl::KernelChoice& kernel : opencl::family_of(algorithm).kernels) {
        const bool is_covered = std::ranges::any_of(cases, [&](const KernelCase& it) {
          return find_algorithm(it.algorithm)->family == algorithm.family &&
                 it.settings.kernel == kernel.name;
        });
        if (is_covered && named_families.contains(algorithm.family) && !test::runs_long()) continue;
        KernelCase& added = cases.emplace_back(
            KernelCase{algorithm.name, {.kernel = std::string(kernel.name)}, all_vectors, 37});
        if (algorithm.is_miniature && algorithm.needs_height)
          added.heights = {algorithm.known_answer.height + 1};
        if (!opencl::family_of(algorithm).scratch) continue;
        added.hashes = 3;
        added.settings.intensity = 2 * std::max(kernel.team, 2U);
      }
    }
  }
  return cases;
}

class EachKernel : public test::OnDevice, public testing::WithParamInterface<KernelCase> {
 protected:
  void check_batch(opencl::Searcher& searcher, std::uint64_t height) {
    const Algorithm& algorithm = searcher.algorithm();
    const std::size_t size = GetParam().input_size;
    Bytes input(size > 0 ? size : algorithm.known_answer.input.size() / 2, 0x5a);
    // The count carries into the upper bytes.
    const std::uint64_t first = algorithm.nonce.size > 4 ? 0x07c30000fffffffd : 0x00fffffd;
    algorithm.nonce.write(input, first);
    const opencl::BatchResult result = searcher.run(
        {.input = input, .height = height, .count = GetParam().hashes, .target = UINT64_MAX}, stop);
    std::set<std::uint32_t> seen;
    for (const opencl::Found& found : result.found) {
      algorithm.nonce.write(input, first + found.index);
      ASSERT_EQ(found.digest, searcher.hash_on_cpu(input, height))
          << "hash " << found.index << " at " << height;
      ASSERT_TRUE(found.index < GetParam().hashes && seen.insert(found.index).second);
    }
    EXPECT_EQ(seen.size(), GetParam().hashes);
  }
};

TEST_P(EachKernel, AgreesWithTheKnownAnswersAndTheCpu) {
  const KernelCase& given = GetParam();
  const Algorithm& algorithm = *find_algorithm(given.algorithm);
  if (given.max_buffer > 0) device.max_buffer = given.max_buffer;
  // For the paths that a CPU would not choose.
  device.is_gpu |= given.algorithm == "cn/upx2";
  device.divides_exactly = false;
  // This cuts each stage many times, and at odd places.
  if (given.hashes > 0) device.max_steps = std::min(device.max_steps, 251U);
  const auto searcher = open(algorithm, given.settings);  // Which passes the built-in answer.

  const std::vector<test::Vector> vectors = test::vectors_of(algorithm);
  for (const test::Vector& vector : std::span(vectors).last(std::min(given.vectors, vectors.size())))
    EXPECT_EQ(to_hex(digest(*searcher, vector.input, vector.height).hash), vector.hash) << vector.source;
  if (given.hashes == 0) return;
  check_batch(*searcher, algorithm.known_answer.height);
  for (const std::uint64_t height : given.heights) check_batch(*searcher, height);
}

INSTANTIATE_TEST_SUITE_P(OnTheDevice, EachKernel, testing::ValuesIn(all_cases()), [](const auto& row) {
  return test::identifier_of(
      fmt::format("{} {} {}", row.param.algorithm, row.param.settings.kernel.value(), row.index));
});

}  // namespace
}  // namespace sluice
