#include "backend/opencl/families/families.h"

namespace sluice::opencl {
namespace {

struct FamilyRow {
  Family family;
  std::pair<const char*, std::uint32_t> cpu, mali, other;  // The default kernel and worksize.
};

// Most fast kernels trade values through local memory, which on a CPU or a Mali is ordinary RAM.
const FamilyRow& row_of(const Algorithm& algorithm) {
  static const std::vector<FamilyRow> table{
      {lyra2_family(), {"plain", 1}, {"cells", 4}, {"lanes", 16}},
      {cryptonight_family(), {"plain", 1}, {"four-tables", 16}, {"lanes", 32}},
      {cryptonight_gpu_family(), {"lanes", 1}, {"lanes", 16}, {"lanes", 16}},
      {sha256d_family(), {"unrolled", 64}, {"plain", 64}, {"unrolled", 256}},
      // Small groups let the Keccaks of some overlap the reads of others.
      {ethash_family(), {"plain", 16}, {"plain", 16}, {"lanes", 64}},
      {autolykos2_family(), {"tableless", 4}, {"plain", 128}, {"lanes", 128}},
      {xelis_family(), {"plain", 1}, {"ahead", 32}, {"ahead", 32}},
      {quantus_family(), {"sieve", 64}, {"sieve", 64}, {"sieve", 128}},
      {fishhash_family(), {"plain", 16}, {"plain", 16}, {"lanes", 128}},
      {octopus_family(), {"transforms", 64}, {"transforms", 64}, {"transforms", 64}}};
  for (const FamilyRow& row : table) {
    const Family& it = row.family;
    if (it.name == algorithm.family && (!it.serves || it.serves(algorithm))) return row;
  }
  throw std::logic_error(fmt::format("{} has no GPU pipeline", algorithm.name));
}

}  // namespace

const Family& family_of(const Algorithm& algorithm) {
  return row_of(algorithm).family;
}

KernelSettings default_settings(const Device& device, const Algorithm& algorithm) {
  const auto& [family, cpu, mali, other] = row_of(algorithm);
  const auto [kernel, worksize] = device.has_on_chip_memory() ? other : device.is_gpu ? mali : cpu;
  const KernelSettings suggested = family.suggest ? family.suggest(device, algorithm) : KernelSettings{};
  return suggested.over(family.settings)
      .over({.intensity = 1U << 28, .worksize = worksize, .kernel = kernel});
}

}  // namespace sluice::opencl
