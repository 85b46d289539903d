#include "backend/tuning/kernel_comparison.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace sluice {
namespace {

// A made-up GPU, which ends one batch in each tick, and needs a tick to compile or to start.
class Comparison : public testing::Test {
 protected:
  static constexpr Seconds tick{0.25};
  using Model = std::function<double(const KernelSettings&)>;

  KernelComparison compare(const Model& hashrate_of, const KernelSettings& fixed = {},
                           const std::vector<std::string>& unsafe = {}) {
    const auto fit = [fixed, automatic = automatic](const KernelSettings& it) {
      return it.worksize > 256U ? std::nullopt : std::optional(fixed.over(it).over(automatic));
    };
    KernelComparison comparison({{"plain", "lanes"}, fixed, fit}, unsafe, Log());
    GpuStatus gpu;
    ran.clear();
    for (time = {}; !comparison.is_done() && time < Seconds{3600}; time += tick) {
      const KernelSettings running = fit(comparison.on_trial().value_or(comparison.leader())).value();
      gpu.is_on_trial = comparison.on_trial().has_value();
      gpu.is_next_trial_compiled = comparison.to_compile().has_value();
      gpu.trial_failure.clear();
      if (ran.empty() || ran.back() != running) {
        ran.push_back(running);
        gpu.tasks = {{.settings = running}};
      } else {
        hash(gpu, hashrate_of(running));
      }
      disturb(gpu);
      comparison.update(gpu, tick);
    }
    EXPECT_TRUE(comparison.is_done());
    return comparison;
  }

  void hash(GpuStatus& gpu, double hashrate) const {
    if (!gpu.halt().empty()) return;
    const double part = gpu.throttle.duty_cycle / 100.0, hashes = hashrate * tick.count() * part;
    TaskStatus& task = gpu.tasks.front();
    task.count_batch({after(time, {}), after(time + tick, {}), static_cast<std::uint32_t>(hashes)});
    task.busy += tick * part;
    task.is_warming_up = false;
    task.checked = 1;
    gpu.hashes += hashes;
  }

  static double lanes_at(const KernelSettings& it, double factor) {
    return it.kernel == "lanes" ? 1e6 * factor : 1e6;
  }

  KernelSettings automatic{.worksize = 64, .kernel = "plain"};
  std::function<void(GpuStatus&)> disturb = [](GpuStatus&) {};
  std::vector<KernelSettings> ran;
  Seconds time{};
};

TEST_F(Comparison, StartsWithTheDefaultsAndFollowsEachGainWithinAMinute) {
  const KernelComparison done =
      compare([](const KernelSettings& it) { return lanes_at(it, 1.5) * (*it.worksize / 64.0); });
  EXPECT_EQ(ran.front(), automatic);
  EXPECT_EQ(done.result().value().settings, (KernelSettings{.worksize = 256, .kernel = "lanes"}));
  EXPECT_NEAR(done.result().value().score, 6e6, 1);
  EXPECT_NEAR(done.gain(), 6, 1e-6);
  EXPECT_LT(time, Seconds{60});
}

TEST_F(Comparison, OnlyAClearGainReplacesTheDefault) {
  const auto winner = [&](double factor) {
    return compare([=](const KernelSettings& it) { return lanes_at(it, factor); }).result().value().settings;
  };
  EXPECT_EQ(winner(1.015), KernelSettings{});
  EXPECT_EQ(winner(1.025), KernelSettings{.kernel = "lanes"});
}

TEST_F(Comparison, NeverChangesWhatTheUserHasSet) {
  const KernelComparison done =
      compare([](const KernelSettings& it) { return lanes_at(it, 2); }, {.worksize = 8});
  EXPECT_EQ(done.result().value().settings, KernelSettings{.kernel = "lanes"});
  EXPECT_FALSE(
      compare([](const KernelSettings&) { return 1e6; }, {.worksize = 8, .kernel = "plain"}).result());
  EXPECT_TRUE(ran.empty());
}

TEST_F(Comparison, ABurstOfOtherWorkAtAnyMomentChangesNoVerdict) {
  for (const double factor : {0.95, 1.05}) {
    for (const Seconds length : {Seconds{1}, Seconds{2.5}, Seconds{4}}) {
      for (Seconds start{}; start < Seconds{12}; start += tick) {
        const auto model = [&](const KernelSettings& it) {
          return lanes_at(it, factor) * (time >= start && time < start + length ? 0.5 : 1);
        };
        EXPECT_EQ(compare(model, {.worksize = 64}).leader().kernel.has_value(), factor > 1)
            << length.count() << " s from " << start.count();
      }
    }
  }
}

TEST_F(Comparison, AnUnsteadyHashrateLeavesNoResultToSave) {
  const auto cooling = [&](const KernelSettings&) { return 1e6 * (1 + time.count() / 20); };
  EXPECT_FALSE(compare(cooling, {.worksize = 64}).result());
}

TEST_F(Comparison, PausesAndDutyCyclesChangeNoHashrate) {
  disturb = [&](GpuStatus& gpu) {
    gpu.throttle.pause_reason = time > Seconds{3} && time < Seconds{200} ? "too hot" : "";
    gpu.throttle.duty_cycle = gpu.is_on_trial ? 25 : 100;
  };
  for (const bool has_scratch : {false, true}) {
    if (has_scratch) automatic.strided_index = 0;
    const auto done = compare([](const KernelSettings& it) { return lanes_at(it, 1.1); },
                              {.worksize = 64, .strided_index = automatic.strided_index});
    EXPECT_NEAR(done.gain(), 1.1, 1e-3);
  }
}

TEST_F(Comparison, AVariantThatFailsIsUnsafeHoweverFastItIs) {
  const std::vector<std::function<void(GpuStatus&)>> faults{
      [](GpuStatus& gpu) { gpu.tasks.front().wrong = 1; },
      [](GpuStatus& gpu) { gpu.trial_failure = "the launch was lost"; },
      [](GpuStatus& gpu) { gpu.tasks.front().settings.kernel = "plain"; },
      [](GpuStatus& gpu) { gpu.tasks.front().checked = 0; }};
  const Model model = [](const KernelSettings& it) { return lanes_at(it, 2); };
  for (const auto& fault : faults) {
    disturb = [&](GpuStatus& gpu) { gpu.is_on_trial ? fault(gpu) : void(); };
    const KernelComparison done = compare(model, {.worksize = 64});
    EXPECT_EQ(done.leader(), KernelSettings{});
    EXPECT_EQ(done.unsafe(), std::vector<std::string>{"kernel lanes, worksize 64"});
  }
  disturb = [](GpuStatus&) {};
  compare(model, {}, {"kernel lanes, worksize 64"});
  EXPECT_EQ(std::ranges::count(ran, "lanes", &KernelSettings::kernel), 0);
}

TEST_F(Comparison, NoTrialStartsBeforeItsCompileEnds) {
  disturb = [](GpuStatus& gpu) { gpu.is_next_trial_compiled = false; };
  EXPECT_EQ(compare([](const KernelSettings&) { return 1e6; }).unsafe().size(), 1U);
  EXPECT_EQ(ran, std::vector{automatic});
}

TEST_F(Comparison, AFarSlowerVariantGetsOneShortTurn) {
  compare([](const KernelSettings& it) { return lanes_at(it, 0.1); }, {.worksize = 64});
  EXPECT_EQ(std::ranges::count(ran, "lanes", &KernelSettings::kernel), 1);
}

}  // namespace
}  // namespace sluice
