#pragma once

#include "backend/opencl/search/pipeline.h"

namespace sluice::opencl {

template <class Concrete>
std::unique_ptr<Pipeline> create_pipeline(const PipelineInputs& inputs) {
  return std::make_unique<Concrete>(inputs);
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
