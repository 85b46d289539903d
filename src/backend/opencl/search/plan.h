#pragma once

#include <string>

#include "backend/opencl/search/pipeline.h"

namespace sluice::opencl {

// The settings in force for one algorithm on one device.
struct Plan {
  const KernelChoice* kernel = nullptr;
  FastPath fast_path = FastPath::none;
  std::uint32_t intensity = 1;
  bool automatic_intensity = true;
  std::uint32_t worksize = 1;
  std::uint32_t threads = 1;
  std::optional<std::uint32_t> vectors;
  std::optional<ScratchShape> scratch;
  std::uint32_t strided_index = 0;
  std::uint32_t mem_chunk = 0;
  Seconds launch_time{0.1};
  const Algorithm* guest = nullptr;  // In dual mining, what runs inside these kernels.

  // After so many failures: each halves the batch and the launch.
  void shrink(unsigned times);
  std::uint32_t hashes_in_group() const { return worksize * vectors.value_or(1); }
  // Whether a batch is one launch, whose size follows from the launch time.
  bool has_short_batches() const { return automatic_intensity && !scratch; }
  // The most hashes in a batch.
  std::uint32_t batch_size() const;

  // A kernel file with the options that carry these settings. cl/common.cl lists them.
  ProgramSource source(std::string file) const;

  // What a user would write to get this plan.
  KernelSettings settings() const;
  std::string summary() const;
};

// The checks that need no device. Throws UsageError.
void check_settings(const Algorithm& algorithm, const KernelSettings& wanted);

// Fills in what `wanted` leaves open, and fits it to the device. Each change to a wanted value is logged.
// Throws UsageError for a value that cannot be mended, and NoDeviceError if not even one hash fits.
Plan make_plan(const Device& device, const Algorithm& algorithm, const KernelSettings& wanted,
               const Log& log);

}  // namespace sluice::opencl
