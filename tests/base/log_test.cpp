#include <gtest/gtest.h>

#include <algorithm>
#include <future>
#include <memory>
#include <stdexcept>
#include <string>

#include "base/log_sinks.h"
#include "platform/folders.h"
#include "support/recorded_log.h"
#include "support/temporary_folder.h"

namespace sluice {
namespace {

TEST(AsyncSink, DropsTheOldestLinesForAStalledOutputAndSaysHowMany) {
  std::promise<void> entered;
  std::promise<void> released;
  std::string written;
  {
    const auto write = [&](Level, std::string_view line) {
      if (written.empty()) {
        entered.set_value();
        released.get_future().wait();
      }
      written.append(line) += ';';
    };
    const Log log(async_sink({.write = write, .style = LogStyle::plain, .queue_lines = 2}, Log()), false);
    log.info("0");
    entered.get_future().wait();
    for (int i = 1; i < 10; ++i) log.info("{}", i);
    released.set_value();
  }
  EXPECT_EQ(written, "0;7 log lines could not be written here in time;8;9;");
}

TEST(AsyncSink, WarnsOnceOfAnOutputThatFailsAndGoesOnWhenItWorks) {
  const test::RecordedLog failures;
  std::string written;
  {
    const auto write = [&, calls = 0](Level, std::string_view line) mutable {
      if (++calls <= 2) throw std::runtime_error("the disk is full");
      written.append(line) += ';';
    };
    const Log log(async_sink({.write = write, .style = LogStyle::plain}, failures.log()), false);
    for (const char* text : {"a", "b", "c"}) log.info("{}", text);
  }
  EXPECT_EQ(written, "2 log lines could not be written here in time;c;");
  EXPECT_EQ(failures.text(), "the disk is full. sluice tries again with each line\n");
}

TEST(AsyncSink, IsDestroyedAlthoughItsOutputIsStalled) {
  std::promise<void> released;
  const auto written = std::make_shared<std::promise<void>>();
  const auto write = [release = released.get_future().share(), written](Level, std::string_view) {
    release.wait();
    written->set_value();
  };
  const std::future<void> done = written->get_future();
  async_sink({.write = write}, Log())(Level::info, "stuck");
  EXPECT_EQ(done.wait_for(std::chrono::seconds(0)), std::future_status::timeout);
  released.set_value();
  done.wait();
}

TEST(AsyncSink, PutsTheTimeTheLabelAndTheColourAroundTheTextAsItIs) {
  std::string written;
  const auto write = [&](Level level, std::string_view line) {
    EXPECT_EQ(level, Level::warning);
    written = line;
  };
  async_sink({.write = write, .style = LogStyle::coloured_text}, Log())(Level::warning, "100%v {}");
  std::ranges::replace_if(
      written.begin(), written.begin() + 20, [](char it) { return it >= '0' && it <= '9'; }, '0');
  EXPECT_EQ(written, "[0000-00-00 00:00:00] \033[33mwarning: 100%v {}\033[m\n");
}

TEST(AsyncSink, WritesOneJsonObjectForEachLine) {
  std::string written;
  const auto write = [&](Level, std::string_view line) { written = line; };
  async_sink({.write = write, .style = LogStyle::json}, Log())(Level::warning, R"(a "b" \ %v {})");
  std::ranges::replace_if(
      written, [](char it) { return it >= '0' && it <= '9'; }, '0');
  EXPECT_EQ(written, R"({"time":"0000-00-00T00:00:00.000Z","level":"warning","message":"a \"b\" \\ %v {}"})"
                     "\n");
}

class LogFiles : public testing::Test {
 protected:
  std::string content(const char* name) const { return read_file(folder / name).value_or("none"); }

  test::TemporaryFolder folder;
  LogFile file{folder / "a.log", 2};
};

TEST_F(LogFiles, RotateInOrderWithTwoWriters) {
  LogFile other(folder / "a.log", 2);
  for (const char letter : std::string("abcdefghi")) (letter % 3 == 0 ? file : other).append({&letter, 1});
  EXPECT_EQ(content("a.3.log") + content("a.2.log") + content("a.1.log") + '|' + content("a.log"),
            "cdefgh|i");
  EXPECT_EQ(list_folder(folder.path()).size(), 4U);
}

TEST_F(LogFiles, AreOpenedAnewOnceTheyWereMoved) {
  file.append("a");
  std::filesystem::rename(folder / "a.log", folder / "moved");
  file.append("b");
  EXPECT_EQ(content("moved"), "a");
  EXPECT_EQ(content("a.log"), "b");
}

TEST_F(LogFiles, GrowWhereTheyCannotBeMoved) {
  for (const char* name : {"a.1.log", "a.2.log", "a.3.log"}) store_file(folder / name / "in the way", "");
  for (const char* text : {"ab", "cd", "ef"}) file.append(text);
  EXPECT_EQ(content("a.log"), "abcdef");
}

}  // namespace
}  // namespace sluice
