#include "backend/tuning/search.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <stdexcept>
#include <utility>
#include <vector>

#include "backend/opencl/search/plan.h"

namespace sluice {
namespace {

using Candidates = std::vector<KernelSettings>;

Trial leader_of(const std::vector<Trial>& trials, double best_score) {
  return std::ranges::min(trials, {}, [&](const Trial& it) {
    return std::pair(it.score < 0.99 * best_score, it.settings.intensity);
  });
}

}  // namespace

Candidates TuningSpace::changes(const KernelSettings& from, TuningAxis axis) const {
  const auto vary = [&](std::optional<std::uint32_t> KernelSettings::*member,
                        std::initializer_list<std::uint32_t> values) {
    Candidates steps;
    for (const std::uint32_t value : values) {
      if (from.*member && !(fixed.*member)) steps.emplace_back().*member = value;
    }
    return steps;
  };
  const std::uint32_t intensity = from.intensity.value_or(1), worksize = from.worksize.value(),
                      chunk = from.mem_chunk.value_or(0);
  switch (axis) {
    case TuningAxis::intensity:
      return vary(&KernelSettings::intensity, {intensity - intensity / 4, intensity + (intensity + 2) / 3});
    case TuningAxis::worksize:
      return vary(&KernelSettings::worksize, {std::max(worksize / 2, 1U), std::min(2 * worksize, 1024U)});
    case TuningAxis::layout:
      return vary(&KernelSettings::strided_index, {0, 2, 1});
    case TuningAxis::vectors:
      return vary(&KernelSettings::vectors, {1, 2, 4});
    case TuningAxis::threads:
      return vary(&KernelSettings::threads, {1, 2});
    case TuningAxis::chunk:
      return vary(&KernelSettings::mem_chunk, {chunk - std::min(chunk, 1U), chunk + 2});
    case TuningAxis::kernel:
      break;
  }
  Candidates steps;
  for (const std::string& kernel : kernels) {
    if (!fixed.kernel) steps.push_back({.kernel = kernel});
  }
  return steps;
}

TuningSpace tuning_space(const opencl::Device& device, const Algorithm& algorithm,
                         const KernelSettings& fixed) {
  TuningSpace space{.fixed = fixed};
  for (const opencl::KernelChoice& kernel : opencl::family_of(algorithm).kernels) {
    if (!kernel.suits || kernel.suits(device)) space.kernels.emplace_back(kernel.name);
  }
  space.fit = [device, &algorithm, fixed](const KernelSettings& candidate) -> std::optional<KernelSettings> {
    opencl::Device tuned = device;
    tuned.tuned[std::string(algorithm.name)] = candidate;
    try {
      opencl::check_settings(algorithm, candidate);
      const opencl::Plan plan = opencl::make_plan(tuned, algorithm, fixed, Log());
      KernelSettings fitted = plan.settings();
      // Without scratch memory, the launch time sets the batch.
      fitted.intensity = plan.scratch ? std::optional(plan.intensity * plan.threads) : std::nullopt;
      return fitted;
    } catch (const std::runtime_error&) {
      return std::nullopt;
    }
  };
  return space;
}

std::string variant_name(const KernelSettings& fitted) {
  std::string name = fmt::format("kernel {}, worksize {}", fitted.kernel.value(), fitted.worksize.value());
  if (fitted.vectors) name += fmt::format(", vectors {}", *fitted.vectors);
  if (fitted.strided_index) name += fmt::format(", strided_index {}", *fitted.strided_index);
  return name;
}

std::optional<Trial> TuningSearch::run() const {
  std::vector<Trial> trials;
  Candidates tried;
  Trial best;
  const auto attempt = [&](const KernelSettings& candidate) {
    const std::optional<KernelSettings> fitted = space.fit(candidate);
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
    for (int axis = 0; axis <= static_cast<int>(TuningAxis::chunk); ++axis) {
      const KernelSettings from = trials.empty() ? tried.front() : leader_of(trials, best.score).settings;
      for (const KernelSettings& change : space.changes(from, static_cast<TuningAxis>(axis)))
        attempt(change.over(from));
    }
    if (trials.empty()) return std::nullopt;
  }
  return leader_of(trials, best.score);
}

}  // namespace sluice
