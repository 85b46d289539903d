// What an algorithm family gives the backend.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "backend/opencl/dag/dag.h"
#include "backend/opencl/search/results.h"

namespace sluice::opencl {

struct Plan;

// A batch goes through its stages in order. A stage can be cut into launches between any two steps.
struct Stage {
  std::uint32_t steps = 1;
  double weight = 0;         // Its rough part in the work, so that a hashrate shows before a batch ends.
  bool hosts_guest = false;  // If the plan has one.
};

// The steps from `first` to `end` of one stage: what one launch does.
struct Slice {
  std::size_t stage = 0;
  cl_uint first = 0;
  cl_uint end = 0;
  const Guest* guest = nullptr;
};

// One algorithm's kernels and scratchpads on one GPU. It is made on another thread, since that compiles, and
// is then used by the GPU's thread, where no call may wait.
class Pipeline {
 public:
  virtual ~Pipeline() = default;
  virtual std::vector<Stage> stages() const { return {{.weight = 1}}; }

  // Before each batch. False while the kernel for that height is being compiled.
  virtual bool move_to(std::uint64_t /*height*/) { return true; }
  // Starts compiling the kernels of the heights that follow.
  virtual void compile_ahead(std::uint64_t /*height*/) {}
  // That may hold up launches.
  virtual bool is_compiling_ahead() const { return false; }

  virtual Pending launch(const Batch& batch, const Slice& slice) = 0;
};

struct PipelineInputs {
  GpuContext& gpu;
  const Algorithm& algorithm;
  const Plan& plan;
  const Buffer& results;
};

struct KernelChoice {
  std::string_view name;
  std::uint32_t lanes = 1;  // The most work-items that share a hash.
  std::vector<std::string_view> aliases;
  std::uint32_t team = 1;  // Hashes whose work-items help each other. A worksize is whole teams.
  // Null if it suits all. Where it does not, it is right but slow, and not worth a trial.
  bool (*suits)(const Device&) = nullptr;
  bool uses_dag = true;  // If its family has one.
  bool has_nontemporal_loads = false;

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

  // Null for a family with no DAG.
  DagSpec (*dag)(const Algorithm&, const Plan&, std::uint64_t height) = nullptr;

  KernelSettings settings;  // That suit every device.
  // Null, or the settings that suit one device, were there no limit to its memory.
  KernelSettings (*suggest)(const Device&, const Algorithm&) = nullptr;

  // For a family that can be a guest: up to so many of a job's nonces, for one launch. Unset once all are
  // used.
  std::optional<NonceRange> (*take_guest_nonces)(const Job&, std::uint32_t wanted) = nullptr;

  std::unique_ptr<Pipeline> (*create)(const PipelineInputs&) = nullptr;
};

const Family& family_of(const Algorithm& algorithm);

// The family's settings for a device, with the kernel and the worksize for its architecture.
KernelSettings default_settings(const Device& device, const Algorithm& algorithm);

}  // namespace sluice::opencl
