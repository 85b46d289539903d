#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "backend/opencl/search/pipeline.h"
#include "backend/opencl/tables/table_store.h"

namespace sluice::opencl {

// In the user's cache folder too, unless the settings turn that off.
std::shared_ptr<ethash::LightCaches> light_caches_for(const DeviceSettings& settings);

// A pipeline's hold on the table that goes with a height. How often that is rebuilt follows from its key.
class TableHold {
 public:
  TableHold(const PipelineInputs& inputs, std::function<TableSpec(std::uint64_t height)> spec_at);

  TableShape shape_at(std::uint64_t height) const { return {gpu_.device(), spec_at_(height)}; }

  // Lets go of the old table and starts on this one, so that a program can be compiled meanwhile. Throws
  // NoDeviceError if the device is too small.
  void start(std::uint64_t height);
  // Starts on the table if need be, and waits for it. Throws Interrupted on a stop or on a job that needs
  // another, and WrongAnswer. The buffers are for Kernel::bind_all, and last until the next `start`.
  const std::vector<Buffer>& parts_at(std::uint64_t height);

  // Builds a later height's table under the search, if the device has room for both.
  void build_ahead(std::uint64_t height);
  // Some of its rows, where its spec leaves them to the search.
  std::optional<TakenRows> take_rows_ahead(std::uint32_t most) const {
    return next_ ? next_->take_rows(most) : std::nullopt;
  }
  // Makes only a later height's light cache. A call after that has reached the disk frees its memory.
  void prepare_ahead(std::uint64_t height);
  bool is_building() const { return next_ && next_->is_building(); }

 private:
  Table::Order order_for(TableSpec spec);
  void check_in();

  GpuContext& gpu_;
  const Algorithm& algorithm_;
  Seconds launch_time_;
  BuildControl control_;
  std::function<TableSpec(std::uint64_t)> spec_at_;
  std::shared_ptr<TableStore> store_;
  std::string program_options_;
  std::shared_ptr<const Program> program_;

  bool builds_ahead_ = true;
  std::string wanted_key_;
  JobPtr job_seen_;
  std::optional<std::uint64_t> height_, height_ahead_;
  ethash::LightCaches::Pointer next_cache_;
  std::shared_ptr<const Table> current_, next_;
};

}  // namespace sluice::opencl
