#include "app/app.h"

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "base/text.h"

namespace sluice {
namespace {

TEST(App, WithNoCoinNamedTheCoinsThatFitComeFirst) {
  const Invocation invocation;
  Shutdown shutdown(3);
  const App app{invocation, Log(), shutdown};
  std::vector<std::string> names;
  for (const Algorithm* it : app.chosen_algorithms({{.is_gpu = true, .memory = std::uint64_t{5} << 30}}))
    names.emplace_back(it->name);
  EXPECT_EQ(names.size(), algorithms().size());
  names.resize(5);
  EXPECT_EQ(join(names), "etchash, quantus, xelishashv3, fishhash, karlsenhashv2");
}

}  // namespace
}  // namespace sluice
