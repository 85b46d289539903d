// What an algorithm family gives the backend.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include <functional>
#include "backend/opencl/search/results.h"
#include "base/stop.h"
#include "crypto/dataset/light_cache.h"

namespace sluice::opencl {

struct Plan;

// A batch goes through its stages in order. A stage can be cut into launches between any two steps.
struct Stage {
  std::uint32_t steps = 1;
  double weight = 0;  // Its rough part in the work, so that a rate shows before a batch ends.
};

struct Slice {
  std::size_t stage = 0;
  cl_uint first = 0;
  cl_uint end = 0;
};

// One algorithm's kernels and memory on one device.
class Pipeline {
 public:
  virtual ~Pipeline() = default;
  virtual std::vector<Stage> stages() const = 0;

  // Before each batch, for whatever depends on the height. Throws Interrupted if that is no longer wanted.
  virtual void prepare(const Batch& /*batch*/) {}

  // Whether a later height's program is being built, which may hold up launches.
  virtual bool is_building() const { return false; }

  virtual Pending launch(const Batch& batch, const Slice& slice) = 0;
};

// For a preparation that takes long.
struct BuildControl {
  const Stop* stop = nullptr;
  std::function<JobPtr()> newest_job = [] { return JobPtr(); };  // So that work for an old one can end.
  std::function<void()> on_progress = [] {};
  Seconds delay{};  // Before the device draws full power for it.
  // Lifts the GPU's clock offsets while the result lives, since one wrong bit in a table spoils many hashes.
  std::function<std::shared_ptr<void>()> steady_clocks = [] { return nullptr; };
  std::shared_ptr<ethash::LightCaches> light_caches = std::make_shared<ethash::LightCaches>();
  std::shared_ptr<TableStore> tables;  // Null: those that the device's threads share.
};

struct PipelineInputs {
  GpuContext& gpu;
  const Algorithm& algorithm;
  const Plan& plan;
  const Buffer& results;
  std::uint64_t height = 0;  // Of the first batch.
  BuildControl build_control;
};

struct KernelChoice {
  std::string_view name;
  std::uint32_t lanes = 1;  // The most work-items that share a hash.
  std::vector<std::string_view> aliases;
  std::uint32_t team = 1;  // Hashes whose work-items help each other. A worksize is whole teams.
  // Null if it suits all. Where it does not, it is right but slow, and not worth a trial.
  bool (*suits)(const Device&) = nullptr;

  std::uint32_t width() const { return lanes * team; }
};

// The memory that each hash in flight needs to itself. Layouts move it in whole units.
struct ScratchShape {
  std::uint32_t units = 0;
  std::uint32_t unit_bytes = 0;

  std::uint64_t bytes() const { return std::uint64_t{units} * unit_bytes; }
};

struct Family {
  std::string_view name;
  bool (*serves)(const Algorithm&) = nullptr;  // For a family with two sets of kernels, and so two rows.
  std::vector<KernelChoice> kernels;           // The plainest first: it is the last resort.
  bool has_vectors = false;
  bool has_mix = false;

  // Null where a hash is so short that it needs none, and a batch is one launch.
  ScratchShape (*scratch)(const Algorithm&) = nullptr;

  KernelSettings settings;  // That suit every device.
  // Null, or the settings that suit one device, were there no limit to its memory.
  KernelSettings (*suggest)(const Device&, const Algorithm&) = nullptr;

  std::unique_ptr<Pipeline> (*create)(const PipelineInputs&) = nullptr;
};

const Family& family_of(const Algorithm& algorithm);

// The family's settings for a device, with the kernel and the worksize for its architecture.
KernelSettings default_settings(const Device& device, const Algorithm& algorithm);

}  // namespace sluice::opencl
