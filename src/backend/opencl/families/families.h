#pragma once

#include "backend/opencl/search/pipeline.h"

namespace sluice::opencl {

template <class Concrete>
std::unique_ptr<Pipeline> create_pipeline(const PipelineInputs& inputs) {
  return std::make_unique<Concrete>(inputs);
}

// A family's fastest kernel again, with loads from the DAG that spare the cache.
inline KernelChoice nontemporal_kernel(std::uint32_t team) {
  return {.name = "nontemporal",
          .team = team,
          .suits = [](const Device& device) { return device.architecture == Architecture::amd; },
          .has_nontemporal_loads = true};
}

inline bool is_phone_gpu(const Device& device) {
  return device.architecture == Architecture::mali || device.architecture == Architecture::adreno;
}

Family lyra2_family();
Family cryptonight_family();
Family cryptonight_gpu_family();
Family sha256d_family();
Family ethash_family();
Family autolykos2_family();
Family xelis_family();
Family quantus_family();
Family fishhash_family();
Family octopus_family();

}  // namespace sluice::opencl
