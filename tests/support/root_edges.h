#pragma once

#include <cstdint>
#include <random>
#include <utility>
#include <vector>

namespace sluice::test {

// Numbers on both sides of a step of cn/2's square root, each with its root.
inline std::vector<std::pair<std::uint64_t, std::uint32_t>> root_edges() {
  std::vector<std::pair<std::uint64_t, std::uint32_t>> edges{{0, 0}, {UINT64_MAX, 0xd413cccf}};
  const auto add_step = [&](std::uint64_t n, std::uint32_t root) {
    edges.emplace_back(n, root);
    edges.emplace_back(n - 1, root - 1);
  };
  add_step(0x0000000100000001, 1);
  add_step(0x0000000200000001, 2);
  add_step(0x1287302f077d3610, 0x12345678);
  add_step(0xb21ed0d58a07b7b9, 0x9abcdef1);
  add_step(0xfffffffeb8a523d9, 0xd413cccf);
  std::mt19937 random(1);
  while (edges.size() < 1 << 16) {
    const std::uint64_t r = random() % 0xd413cccf + 1;
    add_step((r << 32) + (r * r + 3) / 4, static_cast<std::uint32_t>(r));
  }
  return edges;
}

}  // namespace sluice::test
