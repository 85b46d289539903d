#include "backend/opencl/families/families.h"

namespace sluice::opencl {

const Family& family_of(const Algorithm& algorithm) {
  static const std::vector<Family> table{lyra2_family(),   cryptonight_family(), cryptonight_gpu_family(),
                                         sha256d_family(), ethash_family(),      autolykos2_family(),
                                         xelis_family(),   quantus_family(),     fishhash_family(),
                                         octopus_family()};
  for (const Family& family : table) {
    if (family.name == algorithm.family && (!family.serves || family.serves(algorithm))) return family;
  }
  throw std::logic_error(fmt::format("{} has no GPU pipeline", algorithm.name));
}

}  // namespace sluice::opencl
