#include <gtest/gtest.h>

#include <array>
#include <cstdlib>
#include <stdexcept>

#include "platform/drivers.h"
#include "platform/process.h"
#include "platform/programs.h"

namespace sluice {
namespace {

TEST(Programs, GiveTheirOutputOrWhyThereIsNone) {
  const ProgramResult result = run_program({.program = "hostname", .limit = std::chrono::minutes(2)});
  EXPECT_EQ(result.failure, "");
  EXPECT_TRUE(result.output.ends_with('\n')) << result.output;
  EXPECT_EQ(run_program({.program = "no-such-program"}).failure, "no such file or directory");
}

TEST(Libraries, SayWhyTheyDoNotLoad) {
  EXPECT_THROW(Library("no-such-library"), std::runtime_error);
  EXPECT_FALSE(Library::try_open("no-such-library"));
}

TEST(Threads, ALargeStackHoldsTenMebibytesAndPassesErrorsOn) {
  const auto work = [] {
    std::array<volatile char, 10 << 20> bytes{};
    if (bytes.front() == bytes.back()) throw std::range_error("it ran");
  };
  EXPECT_THROW(run_on_large_stack(work), std::range_error);
}

TEST(CrashNoteDeathTest, IsLeftOnlyByACrashWhileItLives) {
  // The dying process may run this test anew, so the name cannot be a random one.
  const std::filesystem::path folder = std::filesystem::current_path() / "crash-notes";
  std::filesystem::remove_all(folder);
  std::filesystem::create_directory(folder);
  const auto crash = [&] {
    { const CrashNote over(folder / "over"); }
    const CrashNote alive(folder / "alive");
    std::abort();
  };
  EXPECT_DEATH(crash(), "");
  EXPECT_TRUE(std::filesystem::exists(folder / "alive"));
  EXPECT_FALSE(std::filesystem::exists(folder / "over"));
  std::filesystem::remove_all(folder);
}

}  // namespace
}  // namespace sluice
