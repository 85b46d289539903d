// A table's rows are arithmetic, and a search waits on memory, so one that makes the next table's rows as it
// goes gets them almost for nothing. A second queue would not do: NVIDIA's driver makes the two take turns.
#pragma once

#include <cstdint>
#include <future>
#include <mutex>
#include <optional>
#include <vector>

#include "backend/opencl/programs/gpu_context.h"
#include "base/clock.h"

namespace sluice::opencl {

// The rows from `first` to `end`, in a buffer whose own first row is `base`.
struct RowRange {
  const Buffer* part = nullptr;
  cl_uint base = 0;
  cl_uint first = 0;
  cl_uint end = 0;
};

// Rows that a search has taken on. It names the command after which they are made.
struct TakenRows {
  RowRange rows;
  std::promise<Pending> made;
};

// Hands out a range of rows at a steady pace, from a table's thread to those that search.
class RowOffer {
 public:
  struct Outcome {
    cl_uint first_left = 0;
    std::vector<std::future<Pending>> made;
  };

  void open(const RowRange& rows, double rows_per_second);
  // Those that are due, if any.
  std::optional<TakenRows> take(std::uint32_t most);
  bool has_rows() const;
  Outcome close();

 private:
  mutable std::mutex mutex_;
  RowRange left_;
  double rows_per_second_ = 0;
  Clock::time_point last_taken_;
  std::vector<std::future<Pending>> made_;
};

}  // namespace sluice::opencl
