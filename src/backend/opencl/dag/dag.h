// The DAGs of gigabytes that a GPU builds for itself: Ethash's datasets and their kin, and Autolykos2's
// tables.
#pragma once

#include <array>
#include <cstdint>
#include <exception>
#include <functional>
#include <future>
#include <optional>
#include <string>
#include <vector>

#include "backend/opencl/programs/crash_marker.h"
#include "backend/opencl/programs/gpu_context.h"
#include "backend/opencl/programs/launch_sizer.h"
#include "crypto/dataset/light_cache.h"

namespace sluice::opencl {

// What a DAG holds, and how it is built. The program must have this kernel, which makes the rows `first` to
// `end` in the buffer whose own first row is `base`. It gets `light` only if the DAG has a light cache.
//   build_dag(uint4 constants, const global T* light, global T* part, uint base, uint first, uint end)
struct DagSpec {
  std::string key;  // DAGs with equal keys are equal.
  std::uint32_t rows = 0;
  std::uint32_t row_bytes = 0;  // A power of two.
  std::optional<ethash::Epoch> light_cache;

  ProgramSource source;
  std::uint32_t worksize = 1;  // Rows in a work-group.
  std::array<cl_uint, 4> constants{};
  // A row as it lies in VRAM, computed by the CPU to check a sample.
  std::function<Bytes(std::uint32_t row, const ethash::LightCache* cache)> expected_row;

  std::uint64_t next_height = UINT64_MAX;  // The first that needs another DAG.
  bool next_is_near = false;               // Then the next light cache is made in advance.
  // Set for a DAG that lasts one block. The search kernel makes the next one's rows, over about so long.
  std::optional<Seconds> prefetch_time;

  std::uint64_t bytes() const { return std::uint64_t{rows} * row_bytes; }
  std::uint64_t memory_needed() const { return bytes() + (light_cache ? light_cache->cache_bytes() : 0); }
};

// How a DAG is spread over a GPU's buffers.
struct DagShape {
  DagShape(const Device& device, const DagSpec& spec);

  // Sets the options of cl/dag.cl.
  void define_in(ProgramSource& source) const;
  bool operator==(const DagShape&) const = default;

  std::uint64_t part_bytes;  // A power of two, if there are several parts.
  std::uint32_t parts;
};

// The rows from `first` to `end`, in a buffer whose own first row is `base`.
struct RowRange {
  const Buffer* part = nullptr;
  cl_uint base = 0;
  cl_uint first = 0;
  cl_uint end = 0;
};

// A DAG in VRAM. It is built in short launches, one at each call of `advance`, and then a sample of its rows
// is checked. It belongs to the GPU's thread, which never waits for it.
class Dag {
 public:
  struct Recipe {
    DagSpec spec;
    std::shared_future<Program> program;
    ethash::LightCaches::Pointer light_cache;
    Seconds launch_time;
    Seconds delay{};           // Before the GPU draws full power for the build.
    bool is_prefetch = false;  // No job needs it yet.
  };

  Dag(const GpuContext& gpu, Recipe recipe);

  const DagSpec& spec() const { return recipe_.spec; }
  const DagShape& shape() const { return shape_; }
  const std::vector<Buffer>& parts() const { return parts_; }

  void advance(bool may_launch);
  // Throws what made the build fail: BuildError, ClError or WrongAnswer.
  bool is_ready() const;
  bool is_building() const { return !is_ready_ && !error_; }
  // Whether the build has launches of its own to make.
  bool needs_gpu() const;
  bool has_failed() const { return error_ != nullptr; }
  // When the launch or the compile that the build is waiting for began.
  std::optional<Clock::time_point> waiting_since() const;

  // A job needs it now.
  void end_prefetch() { recipe_.is_prefetch = false; }
  // Making rows is arithmetic, and a search waits on memory, so a search kernel that makes the next DAG's
  // rows gets them almost for nothing. A second queue would not do: NVIDIA's driver makes the two take turns.
  // This gives the rows that are due, if any. The caller makes them, and passes its launch to `wait_for`.
  std::optional<RowRange> take_rows(std::uint32_t most);
  void wait_for(Pending launch);

  // The cache is to free it as soon as nothing uses it.
  bool is_obsolete = false;

 private:
  bool has_inputs();
  std::uint32_t part_rows() const { return static_cast<std::uint32_t>(shape_.part_bytes / spec().row_bytes); }
  RowRange next_rows(std::uint64_t most);
  void launch();
  void check_sample();

  GpuContext gpu_;
  Recipe recipe_;
  DagShape shape_;
  LaunchSizer sizer_;
  std::optional<Kernel> kernel_;
  Buffer light_;
  std::vector<Buffer> parts_;
  std::uint32_t next_row_ = 0;
  std::vector<Pending> launches_;
  std::uint32_t launched_rows_ = 0;  // By the DAG's own launch in progress.
  std::optional<CrashMarker> first_run_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point last_progress_ = start_;
  std::optional<Clock::time_point> inputs_time_;  // When the program and the light cache were there.
  Throttle report_{Seconds{5}};
  bool is_ready_ = false;
  std::exception_ptr error_;
};

}  // namespace sluice::opencl
