#include <gtest/gtest.h>

#include <future>
#include <stdexcept>
#include <string>

#include "base/line_queue.h"
#include "base/log_file.h"
#include "platform/folders.h"
#include "support/recorded_log.h"
#include "support/temporary_folder.h"

namespace sluice {
namespace {

TEST(LineQueue, DropsWhatAStalledOutputCannotTakeAndSaysHowMuch) {
  std::promise<void> entered;
  std::promise<void> released;
  std::string written;
  {
    const auto output = [&](const LogLine& line) {
      if (written.empty()) {
        entered.set_value();
        released.get_future().wait();
      }
      written += line.text + ';';
    };
    LineQueue queue(output, 4, Log());
    queue.add(Level::info, "0");
    entered.get_future().wait();
    for (int i = 1; i < 10; ++i) queue.add(Level::info, std::to_string(i));
    released.set_value();
  }
  EXPECT_EQ(written, "0;1;2;7 lines could not be written here in time;");
}

TEST(LineQueue, ComplainsOnceOfAnOutputThatFailsAndGoesOnWhenItWorks) {
  const test::RecordedLog complaints;
  std::string written;
  {
    const auto output = [&, calls = 0](const LogLine& line) mutable {
      if (++calls <= 2) throw std::runtime_error("the disk is full");
      written += line.text + ';';
    };
    LineQueue queue(output, 100, complaints.log());
    for (const char* text : {"a", "b", "c"}) queue.add(Level::info, text);
  }
  EXPECT_EQ(written, "2 lines could not be written here in time;c;");
  EXPECT_EQ(complaints.text(), "the disk is full. The log goes there again once it can\n");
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
