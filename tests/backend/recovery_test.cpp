#include "backend/rig/recovery.h"

#include <gtest/gtest.h>

#include <new>

#include "backend/opencl/programs/gpu_context.h"
#include "base/errors.h"

namespace sluice {
namespace {

constexpr RecoveryState mining{.was_mining = true, .has_passed_before = true};

// What is chosen, one after the other, while the fault lasts.
std::vector<Recovery> course_of(RecoveryState state, Fault fault) {
  std::vector<Recovery> course;
  for (;;) {
    course.push_back(choose_recovery(state, fault));
    if (course.back() == Recovery::use_stock_clocks) {
      state.is_overclocked = false;
      state.restarts = 0;
    } else if (course.back() == Recovery::restart) {
      ++state.restarts;
    } else if (course.back() != Recovery::recompile) {
      return course;
    }
    state.was_mining = false;
  }
}

TEST(Recovery, EachErrorHasItsFault) {
  EXPECT_EQ(fault_of(opencl::WrongAnswer("")), Fault::wrong_hash);
  EXPECT_EQ(fault_of(opencl::BuildError("")), Fault::no_program);
  EXPECT_EQ(fault_of(opencl::WorkGroupTooLarge("", 1)), Fault::no_program);
  EXPECT_EQ(fault_of(NoDeviceError("")), Fault::unsuitable_work);
  EXPECT_EQ(fault_of(UsageError("")), Fault::unsuitable_work);
  EXPECT_EQ(fault_of(opencl::ClError("", CL_MEM_OBJECT_ALLOCATION_FAILURE)), Fault::out_of_memory);
  EXPECT_EQ(fault_of(std::bad_alloc()), Fault::out_of_memory);
  EXPECT_EQ(fault_of(opencl::ClError("", CL_OUT_OF_RESOURCES)), Fault::driver);
}

TEST(Recovery, AFailingGpuGetsThreeRestarts) {
  using enum Recovery;
  for (const Fault fault : {Fault::driver, Fault::wrong_hash})
    EXPECT_EQ(course_of(mining, fault), (std::vector{restart, restart, restart, disable}));
  EXPECT_EQ(course_of(mining, Fault::out_of_memory), (std::vector{restart, restart, restart, stand_by}));
}

TEST(Recovery, AnOverclockedGpuIsTriedAtStockClocksBeforeItIsDisabled) {
  using enum Recovery;
  RecoveryState overclocked = mining;
  overclocked.is_overclocked = true;
  for (const Fault fault : {Fault::driver, Fault::wrong_hash}) {
    EXPECT_EQ(course_of(overclocked, fault),
              (std::vector{restart, restart, restart, use_stock_clocks, restart, restart, restart, disable}));
  }
  EXPECT_EQ(course_of({.is_overclocked = true, .is_first_work = true}, Fault::wrong_hash),
            (std::vector{use_stock_clocks, disable}));
}

TEST(Recovery, OnlyAFirstAlgorithmThatCanNeverRunDisablesAGpu) {
  using enum Recovery;
  for (const Fault fault : {Fault::no_program, Fault::wrong_hash}) {
    EXPECT_EQ(choose_recovery({.is_first_work = true}, fault), disable);
    EXPECT_EQ(choose_recovery({.kernel_follows_height = true, .is_first_work = true}, fault), stand_by);
    EXPECT_EQ(choose_recovery({.has_passed_before = true, .kernel_follows_height = true}, fault), stand_by);
    EXPECT_EQ(choose_recovery({}, fault), stand_by);
  }
  EXPECT_EQ(course_of(mining, Fault::no_program), (std::vector{recompile, stand_by}));
  EXPECT_EQ(choose_recovery({.is_first_work = true}, Fault::unsuitable_work), stand_by);
}

TEST(Recovery, NoGpuStandsByWhereNoOtherWorkWillCome) {
  for (const Fault fault :
       {Fault::out_of_memory, Fault::wrong_hash, Fault::no_program, Fault::unsuitable_work})
    EXPECT_EQ(course_of({.awaits_other_work = false}, fault).back(), Recovery::disable);
}

}  // namespace
}  // namespace sluice
