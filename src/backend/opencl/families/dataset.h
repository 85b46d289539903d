#pragma once

#include "backend/opencl/search/plan.h"
#include "backend/opencl/tables/table.h"

namespace sluice::opencl {

// An epoch's dataset, as Ethash builds it. Its rows are nodes.
TableSpec dataset_spec(const ethash::Epoch& epoch, const Plan& plan);

}  // namespace sluice::opencl
