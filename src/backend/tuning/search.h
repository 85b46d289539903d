#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "backend/opencl/search/pipeline.h"

namespace sluice {

// Here an intensity counts the hashes of all threads together.
struct Trial {
  KernelSettings settings;
  double score = 0;  // Higher is better. For one coin it is the hashrate.
};

// The settings that matter most come first, in case the time runs out.
enum class TuningAxis { kernel, intensity, worksize, layout, vectors, threads, chunk };

// The settings that can be tried for one algorithm on one device.
struct TuningSpace {
  std::vector<std::string> kernels;  // That suit the device.
  KernelSettings fixed;              // By the user, and so not searched.
  // What a candidate comes to on the device. Nothing if it does not fit.
  std::function<std::optional<KernelSettings>(const KernelSettings&)> fit;

  // The steps from fitted settings along one axis. Each holds only the value that it changes.
  std::vector<KernelSettings> changes(const KernelSettings& from, TuningAxis axis) const;
};

TuningSpace tuning_space(const opencl::Device& device, const Algorithm& algorithm,
                         const KernelSettings& fixed);

// Names the program that fitted settings compile to: "kernel lanes, worksize 64".
std::string variant_name(const KernelSettings& fitted);

// The search of `sluice tune`.
struct TuningSearch {
  TuningSpace space;
  // Nothing if it fails, or falls far short of the best score so far.
  std::function<std::optional<Trial>(const KernelSettings&, double best_score)> measure;
  std::function<bool()> has_time;
  std::function<void(const Trial&)> on_leader;

  // From the automatic values, it changes one setting at a time, and goes round again while that gains.
  // Of the trials within 1% of the best, the first with the smallest batch leads.
  std::optional<Trial> run() const;
};

}  // namespace sluice
