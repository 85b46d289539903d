#pragma once

#include <vector>

#include "app/app.h"
#include "app/profit/workload.h"

namespace sluice {

struct Rating {
  std::size_t gpu = 0;
  Workload workload;
  Measurement measured;
};

// Each GPU's figures for every coin and pair that suits it and has a price or, with no prices, that a GPU can
// earn with. What was never measured is measured now, unless another sluice mines on that GPU. The log tells
// what is left out. Throws Interrupted.
std::vector<Rating> survey(const App& app, const std::vector<opencl::Device>& devices, const Prices& prices);

}  // namespace sluice
