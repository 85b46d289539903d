#include "backend/opencl/driver/api.h"

#ifndef _WIN32
#include <CL/cl_icd.h>
#include <gtest/gtest.h>

#include <cstddef>

TEST(Api, HasTheDispatchSlotsOfTheKhronosHeader) {
#define SLUICE_CHECK(name, slot) EXPECT_EQ(offsetof(cl_icd_dispatch, name), (slot) * sizeof(void*));
  SLUICE_OPENCL_FUNCTIONS(SLUICE_CHECK)
#undef SLUICE_CHECK
}
#endif
