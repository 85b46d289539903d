#pragma once

#include <functional>
#include <optional>
#include "backend/opencl/search/pipeline.h"

namespace sluice {

// Here an intensity counts the hashes of all threads together.
struct Trial {
  KernelSettings settings;
  double score = 0;  // Higher is better. For one coin it is the hashrate.
};

struct TuningSearch {
  const opencl::Family& family;
  const opencl::Device& device;
  KernelSettings fixed;  // By the user, and so not searched.
  // What a candidate comes to on the device. Nothing if it does not fit.
  std::function<std::optional<KernelSettings>(const KernelSettings&)> fit;
  // Nothing if it fails, or falls far short of the best score so far.
  std::function<std::optional<Trial>(const KernelSettings&, double best_score)> measure;
  std::function<bool()> has_time;
  std::function<void(const Trial&)> on_leader;

  // From the automatic values, it changes one setting at a time, and goes round again while that gains.
  // Of the trials within 1% of the best, the first with the smallest batch leads.
  std::optional<Trial> run() const;
};

}  // namespace sluice
