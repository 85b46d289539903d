// Tables of gigabytes that a GPU builds for itself: Ethash's datasets, and the like.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <functional>
#include <future>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "backend/opencl/programs/gpu_context.h"
#include "backend/opencl/tables/row_offer.h"
#include "base/stop.h"
#include "crypto/dataset/light_cache.h"

namespace sluice::opencl {

// What a table holds, and how it is built. The program must have this kernel, which makes the rows `first` to
// `end` in the buffer whose own first row is `base`. It gets `light` only if the table has a light cache.
//   build_table(uint4 constants, const global T* light, global T* part, uint base, uint first, uint end)
struct TableSpec {
  std::string key;  // Tables with equal keys are equal.
  std::uint32_t rows = 0;
  std::uint32_t row_bytes = 0;  // A power of two.
  std::optional<ethash::Epoch> light_cache;

  ProgramSource source;        // It is compiled again only if its options change.
  std::uint32_t worksize = 1;  // Rows in a work-group.
  std::uint32_t lanes = 1;     // Work-items for each row.
  std::array<cl_uint, 4> constants{};
  // If this is set, a build that nobody waits for offers its rows to the search, over about so long.
  Seconds time_under_search{};

  // A row as it lies on the device, computed by the CPU to check a sample. Another thread calls it.
  std::function<Bytes(std::uint32_t row, const ethash::LightCache* cache)> expected_row;

  std::uint64_t bytes() const { return std::uint64_t{rows} * row_bytes; }
  std::uint64_t memory_needed() const { return bytes() + (light_cache ? light_cache->cache_bytes() : 0); }
};

// How a table is spread over a device's buffers.
struct TableShape {
  TableShape(const Device& device, const TableSpec& spec);

  // Sets the options of cl/table.cl.
  void define_in(ProgramSource& source) const;

  std::uint64_t part_bytes;  // A power of two, if there are several parts.
  std::uint32_t parts;
};

// A table on a device. It builds itself, on a thread and a queue of its own and in short launches, and then
// checks a sample. Its end abandons the build.
class Table {
 public:
  struct Order {
    TableSpec spec;
    std::shared_ptr<const Program> program;
    ethash::LightCaches::Pointer light_cache;
    Seconds launch_time;
    Seconds delay;                                         // Before the device draws full power for it.
    std::function<std::shared_ptr<void>()> steady_clocks;  // They last for as long as its result.
    bool is_ahead = false;                                 // Nobody waits for it, until `hurry`.
  };

  Table(const GpuContext& gpu, Order order);
  ~Table() { cancelled_.request(); }
  Table(const Table&) = delete;
  Table& operator=(const Table&) = delete;

  const TableSpec& spec() const { return order_.spec; }
  bool is_building() const;
  bool has_failed() const;
  void hurry() const { is_awaited_ = true; }
  std::optional<TakenRows> take_rows(std::uint32_t most) const { return offer_.take(most); }
  // It counts up for as long as the build is alive.
  std::uint64_t progress() const { return progress_; }
  // Waits for the build, and throws what that threw: ClError or WrongAnswer.
  const std::vector<Buffer>& parts() const;

 private:
  void build();
  void fill(const ethash::LightCache* cache);
  // Returns the first row that the search has not made.
  std::uint32_t leave_to_search(const RowRange& rows);
  void wait_for(const Pending& command) const;
  void check_sample(const ethash::LightCache* cache);
  void check_in(Seconds pause);

  GpuContext gpu_;
  Order order_;  // It keeps the light cache at hand for the verifier.
  TableShape shape_;
  std::vector<Buffer> parts_;
  Stop cancelled_;
  std::atomic<std::uint64_t> progress_{0};
  mutable RowOffer offer_;
  mutable std::atomic<bool> is_awaited_{!order_.is_ahead};
  std::shared_future<void> built_;  // Last, since its end waits for the thread.
};

}  // namespace sluice::opencl
