#include "backend/opencl/tables/row_offer.h"

#include <algorithm>
#include <utility>

namespace sluice::opencl {

void RowOffer::open(const RowRange& rows, double rows_per_second) {
  const std::scoped_lock lock(mutex_);
  left_ = rows;
  rows_per_second_ = rows_per_second;
  last_taken_ = Clock::now();
}

std::optional<TakenRows> RowOffer::take(std::uint32_t most) {
  const std::scoped_lock lock(mutex_);
  const double due = since(last_taken_).count() * rows_per_second_;
  const auto count = static_cast<cl_uint>(std::min<double>(due, std::min(most, left_.end - left_.first)));
  if (count == 0) return std::nullopt;
  last_taken_ = Clock::now();
  TakenRows taken{.rows = left_};
  taken.rows.end = left_.first += count;
  made_.push_back(taken.made.get_future());
  return taken;
}

bool RowOffer::has_rows() const {
  const std::scoped_lock lock(mutex_);
  return left_.first < left_.end;
}

RowOffer::Outcome RowOffer::close() {
  const std::scoped_lock lock(mutex_);
  return {std::exchange(left_, {}).first, std::exchange(made_, {})};
}

}  // namespace sluice::opencl
