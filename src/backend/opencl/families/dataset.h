#pragma once

#include <cstdint>
#include <memory>
#include <vector>
#include "backend/opencl/search/pipeline.h"
#include "crypto/ethash/algorithms.h"

namespace sluice::opencl {

// How an epoch's dataset is spread over buffers.
struct DatasetShape {
  // Throws NoDeviceError if the device is too small.
  static void check_fit(const Device& device, const Algorithm& algorithm, const ethash::Epoch& epoch);
  DatasetShape(const Device& device, const ethash::Epoch& epoch);

  std::uint32_t part_nodes;  // A power of two, if there are several parts.
  std::uint32_t parts;
};

// An epoch's dataset on a device, which its threads share.
struct Dataset {
  ethash::Epoch epoch;
  std::vector<Buffer> parts;
};

// Takes it from another thread, or builds it and checks a sample. The caller must have let go of the one
// before. Throws Interrupted on a stop, or on a job of another epoch.
std::shared_ptr<const Dataset> obtain_dataset(GpuContext& gpu, const Algorithm& algorithm, const Plan& plan,
                                              const ethash::Epoch& epoch, const BuildControl& build_control);

}  // namespace sluice::opencl
