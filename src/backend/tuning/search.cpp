#include "backend/tuning/search.h"

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

namespace sluice {
namespace {

using Candidates = std::vector<KernelSettings>;

Candidates vary(const KernelSettings& from, std::optional<std::uint32_t> KernelSettings::*member,
                const KernelSettings& fixed, std::initializer_list<std::uint32_t> values) {
  Candidates candidates;
  for (const std::uint32_t value : values) {
    if (from.*member && !(fixed.*member)) candidates.emplace_back(from).*member = value;
  }
  return candidates;
}

constexpr std::size_t axes = 7;

// The settings that matter most come first, in case the time runs out.
Candidates neighbours(const KernelSettings& from, std::size_t axis, const TuningSearch& search) {
  const KernelSettings& fixed = search.fixed;
  const std::uint32_t intensity = from.intensity.value_or(1), worksize = from.worksize.value(),
                      chunk = from.mem_chunk.value_or(0);
  switch (axis) {
    case 0: {
      Candidates candidates;
      for (const opencl::KernelChoice& kernel : search.family.kernels) {
        if (!fixed.kernel && (!kernel.suits || kernel.suits(search.device)))
          candidates.emplace_back(from).kernel = kernel.name;
      }
      return candidates;
    }
    case 1:
      return vary(from, &KernelSettings::intensity, fixed,
                  {intensity - intensity / 4, intensity + (intensity + 2) / 3});
    case 2:
      return vary(from, &KernelSettings::worksize, fixed,
                  {std::max(worksize / 2, 1U), std::min(2 * worksize, 1024U)});
    case 3:
      return vary(from, &KernelSettings::strided_index, fixed, {0, 2, 1});
    case 4:
      return vary(from, &KernelSettings::vectors, fixed, {1, 2, 4});
    case 5:
      return vary(from, &KernelSettings::threads, fixed, {1, 2});
    default:
      return vary(from, &KernelSettings::mem_chunk, fixed, {chunk - std::min(chunk, 1U), chunk + 2});
  }
}

Trial leader_of(const std::vector<Trial>& trials, double best_score) {
  return std::ranges::min(trials, {}, [&](const Trial& it) {
    return std::pair(it.score < 0.99 * best_score, it.settings.intensity);
  });
}

}  // namespace

std::optional<Trial> TuningSearch::run() const {
  std::vector<Trial> trials;
  Candidates tried;
  Trial best;
  const auto attempt = [&](const KernelSettings& candidate) {
    const std::optional<KernelSettings> fitted = fit(candidate);
    if (!fitted || std::ranges::count(tried, *fitted) > 0 || (!trials.empty() && !has_time())) return;
    tried.push_back(*fitted);
    const std::optional<Trial> trial = measure(*fitted, best.score);
    if (!trial) return;
    trials.push_back(*trial);
    if (trial->score > best.score) best = *trial;
    on_leader(leader_of(trials, best.score));
  };

  attempt({});
  if (tried.empty()) return std::nullopt;
  for (std::size_t before = 0; std::exchange(before, tried.size()) < tried.size();) {
    for (std::size_t axis = 0; axis < axes; ++axis) {
      const KernelSettings from = trials.empty() ? tried.front() : leader_of(trials, best.score).settings;
      for (const KernelSettings& candidate : neighbours(from, axis, *this)) attempt(candidate);
    }
    if (trials.empty()) return std::nullopt;
  }
  return leader_of(trials, best.score);
}

}  // namespace sluice
