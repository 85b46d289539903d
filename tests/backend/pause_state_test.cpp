#include "backend/rig/pause_state.h"

#include <gtest/gtest.h>

namespace sluice {
namespace {

using enum PauseReason;
using Changes = std::vector<PauseChange>;
constexpr auto all = std::nullopt, none = std::nullopt;

TEST(PauseState, AGpuResumesOnlyWhenNoReasonIsLeft) {
  PauseState state;
  state.set(0, heat, "too hot");
  EXPECT_EQ(state.take_changes({0, 1}), (Changes{{0, none, heat, "too hot"}}));
  state.set(0, owner, "in use");
  EXPECT_EQ(state.take_changes({0, 1}), Changes{});
  state.set(0, heat, "");
  EXPECT_EQ(state.take_changes({0, 1}), (Changes{{0, heat, owner, "in use"}}));
  EXPECT_EQ(state.pause_text(0), "in use");
  state.set(0, owner, "");
  EXPECT_EQ(state.take_changes({0, 1}), (Changes{{0, owner, none, ""}}));
  EXPECT_EQ(state.pause_text(0), "");
}

TEST(PauseState, ARequestForAllIsOneChangeAndReachesGpusThatComeLater) {
  PauseState state;
  state.set(all, request, "on request");
  EXPECT_EQ(state.take_changes({0, 1}), (Changes{{all, none, request, "on request"}}));
  EXPECT_EQ(state.pause_text(7), "on request");
  EXPECT_TRUE(state.holds_for_all(request));

  state.set(1, request, "");
  EXPECT_EQ(state.take_changes({0, 1}), (Changes{{1, request, none, ""}}));
  EXPECT_EQ(state.pause_text(0), "on request");
  EXPECT_FALSE(state.holds_for_all(request));
}

TEST(PauseState, AResumeOfAllLeavesAHotGpuPaused) {
  PauseState state;
  state.set(1, heat, "too hot");
  state.set(all, request, "on request");
  state.take_changes({0, 1});
  state.set(all, request, "");
  EXPECT_EQ(state.take_changes({0, 1}), (Changes{{0, request, none, ""}, {1, request, heat, "too hot"}}));
}

TEST(PauseState, AGpuIsReleasedOnlyForItsOwnerAndKeepsTryingAtAnObstacle) {
  for (const PauseReason reason : {disabled, request, hours, heat, battery, owner, obstacle}) {
    PauseState state;
    state.set(0, reason, "why");
    EXPECT_EQ(state.is_released(0), reason == request || reason == hours || reason == owner);
    EXPECT_EQ(state.pause_text(0).empty(), reason == obstacle || reason == disabled);
  }
}

}  // namespace
}  // namespace sluice
