#include "backend/loss_watch.h"

namespace sluice {

std::optional<double> LossWatch::count_new_job() {
  constexpr double tolerable = 0.3;
  // Jobs come at random, so a few say little, unless no batch ended at all.
  const unsigned enough_jobs = kept_ == 0 ? 2 : 8;
  if (worked_ == 0 || ++jobs_ < enough_jobs) return std::nullopt;
  const double lost = 1 - kept_ / worked_;
  *this = {};
  return lost > tolerable ? std::optional(lost) : std::nullopt;
}

}  // namespace sluice
