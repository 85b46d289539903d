#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "base/clock.h"

namespace sluice {

// Finds the `dual_intensity` at which a pair is worth the most on one GPU, by trying one after the other
// while it mines. It reads no clock.
class DualBalancer {
 public:
  struct Hashrates {
    double main = 0;
    double dual = 0;
  };

  // What one hash of the second coin earns, in hashes of the main coin. Without it, each coin counts as the
  // fraction that it keeps of its hashrate alone.
  void set_worth(std::optional<double> worth);
  // For each launch of the second coin alone. Nothing is tried before its hashrate is known.
  void record_dual_alone(double hashes, Seconds time);
  bool knows_dual_alone() const { return alone_.dual > 0; }
  // For other kernels of the main coin.
  void forget_main();

  // For the next launch.
  std::uint32_t intensity() const { return intensity_; }
  // For each launch that could have had guests. True if it ends the search.
  bool record(std::uint32_t intensity, Hashrates hashes, Seconds time);

  bool is_settled() const { return is_settled_; }
  // Once it is settled: the part that each coin keeps of its hashrate alone.
  Hashrates fractions() const;

 private:
  std::optional<Hashrates> measure(Hashrates hashes, Seconds time);
  double score(const Hashrates& result) const;
  void choose();

  std::optional<double> worth_;
  Hashrates alone_;
  std::map<std::uint32_t, Hashrates> results_, finals_;  // By intensity.
  std::uint32_t intensity_ = 0;
  bool is_final_ = false;  // The trial in progress.
  bool is_settled_ = false;
  Seconds time_{};  // Of the trial in progress.
  Seconds counted_time_{};
  Hashrates counted_hashes_;
};

}  // namespace sluice
