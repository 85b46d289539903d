#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace sluice {

// Why a GPU does not hash. Where several hold, the first is the one that is shown.
enum class PauseReason {
  disabled,  // After failures.
  request,
  hours,
  heat,
  battery,
  owner,     // Somebody is using the machine.
  profit,    // It would earn less than `min-profit`.
  obstacle,  // It cannot do the work on offer, and keeps trying.
};

struct PauseChange {
  std::optional<std::size_t> gpu;     // Unset: the user's request or hours have changed all GPUs alike.
  std::optional<PauseReason> before;  // Unset: it was hashing.
  std::optional<PauseReason> now;
  std::string text;  // Of the reason that holds now.

  bool operator==(const PauseChange&) const = default;
};

// Each GPU's set of reasons to pause. It belongs to the thread that polls the rig.
class PauseState {
 public:
  // An empty text ends that reason. With no GPU named it holds for all, also for those that come later.
  void set(std::optional<std::size_t> gpu, PauseReason reason, const std::string& text);

  // The text of the first reason for which the GPU must not launch kernels. Empty: it may.
  std::string pause_text(std::size_t gpu) const;
  // Then its owner may be using it, so it gets its own clocks, power limit and fans back.
  bool is_released(std::size_t gpu) const;
  bool holds_for_all(PauseReason reason) const { return for_all_.contains(reason); }

  // What has changed since the last call in the reason that is shown for these GPUs.
  std::vector<PauseChange> take_changes(const std::vector<std::size_t>& gpus);

 private:
  using Reasons = std::map<PauseReason, std::string>;

  const Reasons& reasons_of(std::size_t gpu) const { return gpus_.contains(gpu) ? gpus_.at(gpu) : for_all_; }

  Reasons for_all_;
  std::map<std::size_t, Reasons> gpus_;
  std::map<std::size_t, PauseChange> last_change_;
  bool has_set_one_gpu_ = false;  // By a request, since the last changes were taken.
};

}  // namespace sluice
