#include "backend/rig/pause_state.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace sluice {

void PauseState::set(std::optional<std::size_t> gpu, PauseReason reason, const std::string& text) {
  const auto set_in = [&](Reasons& reasons) {
    reasons.erase(reason);
    if (!text.empty()) reasons.emplace(reason, text);
  };
  if (!gpu) {
    set_in(for_all_);
    for (auto& [index, reasons] : gpus_) set_in(reasons);
    return;
  }
  set_in(gpus_.try_emplace(*gpu, for_all_).first->second);
  if (text.empty()) for_all_.erase(reason);
  has_set_one_gpu_ |= reason == PauseReason::request;
}

std::string PauseState::pause_text(std::size_t gpu) const {
  for (const auto& [reason, text] : reasons_of(gpu)) {
    if (reason != PauseReason::disabled && reason != PauseReason::obstacle) return text;
  }
  return "";
}

bool PauseState::is_released(std::size_t gpu) const {
  const Reasons& reasons = reasons_of(gpu);
  return reasons.contains(PauseReason::request) || reasons.contains(PauseReason::hours) ||
         reasons.contains(PauseReason::owner);
}

std::vector<PauseChange> PauseState::take_changes(const std::vector<std::size_t>& gpus) {
  std::vector<PauseChange> changes;
  for (const std::size_t gpu : gpus) {
    const Reasons& reasons = gpus_.try_emplace(gpu, for_all_).first->second;
    PauseChange& last = last_change_[gpu];
    PauseChange change{.gpu = gpu, .before = last.now};
    if (!reasons.empty()) std::tie(change.now, change.text) = *reasons.begin();
    if (change.now != last.now || change.text != last.text) changes.push_back(last = change);
  }
  const auto is_for_all = [&](const PauseChange& it) {
    const auto reason = it.now ? it.now : it.before;
    return (reason == PauseReason::request || reason == PauseReason::hours) && it.now == changes.front().now;
  };
  const bool is_one_change = !std::exchange(has_set_one_gpu_, false) && !changes.empty() &&
                             changes.size() == gpus.size() && std::ranges::all_of(changes, is_for_all);
  if (is_one_change) {
    changes.resize(1);
    changes.front().gpu.reset();
  }
  return changes;
}

}  // namespace sluice
