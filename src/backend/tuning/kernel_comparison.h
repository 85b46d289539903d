#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "backend/rig/gpu_status.h"
#include "backend/tuning/search.h"
#include "base/log.h"

namespace sluice {

// Measures one hashrate of a GPU that mines real jobs. New jobs and the duty cycle do not change the result.
class HashrateWindow {
 public:
  // Returns the hashrate once it is known. A pause or a compile starts the window again.
  std::optional<double> update(const GpuStatus& gpu);
  // After a second of work. For a family with long batches it is only an estimate.
  std::optional<double> early_hashrate() const { return early_hashrate_; }

 private:
  struct Start {
    Seconds busy;
    double hashes = 0;
    std::uint32_t duty_cycle = 100;
  };

  std::optional<Start> start_;
  std::optional<double> early_hashrate_;
  Clock::time_point last_batch_end_;
  Seconds batch_time_{};
  double batch_hashes_ = 0;
};

// Finds the fastest kernel and launch shape for one algorithm on a GPU that is mining. The leader is the best
// so far, and at first the automatic settings. Each candidate is compiled while the leader mines, and then
// the two take turns. The class reads no clock, and only says what the GPU is to run.
class KernelComparison {
 public:
  // The `unsafe` variants, as `variant_name` gives them, are not tried.
  KernelComparison(TuningSpace space, std::vector<std::string> unsafe, Log log);

  // `time` is that since the last call, or zero if the GPU has no job.
  void update(const GpuStatus& gpu, Seconds time);

  // These hold only the values that differ from the automatic ones.
  const KernelSettings& leader() const { return leader_.settings; }
  std::optional<KernelSettings> to_compile() const { return candidate_during(Phase::compiling); }
  std::optional<KernelSettings> on_trial() const { return candidate_during(Phase::candidate); }

  const TuningSpace& space() const { return space_; }
  const std::string& candidate_name() const { return candidate_.name; }
  const std::string& leader_name() const { return leader_.name; }
  // With the variants that have failed here.
  const std::vector<std::string>& unsafe() const { return unsafe_; }

  bool is_done() const { return phase_ == Phase::done; }
  // Unset if no candidate has won, and too little was measured, or too unsteadily, to say that none would.
  std::optional<Trial> result() const;
  double gain() const { return gain_; }  // The leader's hashrate, as a multiple of the automatic settings'.

 private:
  enum class Phase { compiling, leader, candidate, done };

  struct Variant {
    KernelSettings settings;
    std::string name;
    std::vector<double> hashrates;  // In the comparison under way, the highest first.
  };

  std::optional<KernelSettings> candidate_during(Phase phase) const {
    return phase_ == phase ? std::optional(candidate_.settings) : std::nullopt;
  }
  void enter(Phase phase);
  void choose_next_candidate();
  std::string failure_of_candidate(const GpuStatus& gpu) const;
  void update_candidate(const GpuStatus& gpu);
  void judge();

  TuningSpace space_;
  std::vector<std::string> unsafe_, tried_;
  Log log_;
  Variant leader_, candidate_;
  Phase phase_ = Phase::done;
  HashrateWindow window_;
  Seconds phase_time_{};
  Seconds measuring_time_{};
  std::size_t axis_ = 0;
  double leader_hashrate_ = 0;
  double gain_ = 1;
  bool is_in_doubt_ = false;
};

}  // namespace sluice
