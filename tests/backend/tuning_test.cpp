#include <gtest/gtest.h>
#include <functional>
#include <optional>
#include "backend/tuning/search.h"

namespace sluice {
namespace {

class Tuning : public testing::Test {
 protected:
  KernelSettings winner(const std::function<double(const KernelSettings&)>& rate_of,
                        const KernelSettings& fixed = {}) {
    const KernelSettings automatic{
        .intensity = 1024, .worksize = 8, .strided_index = 0, .threads = 1, .kernel = "plain"};
    const auto fit = [&](const KernelSettings& it) {
      return it.intensity > 4000U ? std::nullopt : std::optional(fixed.over(it).over(automatic));
    };
    const TuningSearch search{
        .space = {{"plain", "lanes"}, fixed, fit},
        .measure =
            [&](const KernelSettings& it, double) {
              return rate_of(it) > 0 ? std::optional(Trial{it, rate_of(it)}) : std::nullopt;
            },
        .has_time = [] { return true; },
        .on_leader = [](const Trial&) {}};
    return search.run().value().settings;
  }
};

TEST_F(Tuning, ClimbsAlongEverySettingAndPassesFailuresBy) {
  const auto rate = [](const KernelSettings& it) {
    if (it.strided_index == 1U || it.worksize > 64U) return 0.0;
    return (it.kernel == "lanes" ? 2.0 : 1.0) * *it.worksize * (1 + *it.strided_index) * *it.threads *
           *it.intensity;
  };
  const KernelSettings best = winner(rate);
  EXPECT_EQ(
      best,
      (KernelSettings{
          .intensity = best.intensity, .worksize = 64, .strided_index = 2, .threads = 2, .kernel = "lanes"}));
  EXPECT_GT(best.intensity, 3000U);
  EXPECT_EQ(winner(rate, {.worksize = 4}).worksize, 4U);
}

TEST_F(Tuning, WithinOnePercentTheSmallestBatchWins) {
  const auto rate = [](const KernelSettings& it) {
    return it.intensity < 500U ? 50 : 100 + *it.intensity / 4000.0;
  };
  EXPECT_EQ(winner(rate).intensity, 576U);
}

TEST_F(Tuning, AnotherKernelIsFoundWhereTheAutomaticOneFails) {
  EXPECT_EQ(winner([](const KernelSettings& it) { return it.kernel == "lanes" ? 1.0 : 0.0; }).kernel,
            "lanes");
}

}  // namespace

}  // namespace sluice
