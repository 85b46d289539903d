#include "platform/files.h"

#include <gtest/gtest.h>

#include <chrono>
#include <future>
#include <string>
#include <thread>
#include <vector>

#include "platform/folders.h"
#include "support/temporary_folder.h"

namespace sluice {
namespace {

namespace fs = std::filesystem;

class StoredFile : public testing::Test {
 protected:
  test::TemporaryFolder folder;
  fs::path path = folder / "size.json";
};

TEST_F(StoredFile, KeepsEveryByteAndMakesItsFolders) {
  const std::string content("a\r\n\x1a\0z\n", 7);
  store_file(folder / "new/größe/file", content);
  EXPECT_EQ(read_file(folder / "new/größe/file"), content);
  EXPECT_EQ(read_file(path), std::nullopt);
}

TEST_F(StoredFile, ItsStampTellsWritesOfOneSizeApartWithinASecond) {
  store_file(path, "old");
  const FileStamp old = stamp_of(path);
  EXPECT_EQ(stamp_of(path), old);
  // The file system's clock moves in ticks.
  for (int tries = 0; tries < 20 && stamp_of(path) == old; ++tries) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    store_file(path, "new");
  }
  EXPECT_NE(stamp_of(path), old);
  EXPECT_EQ(stamp_of(folder / "missing"), FileStamp{});
}

TEST_F(StoredFile, LosesNoUpdateAmongSeveralWriters) {
  const auto write = [&] {
    for (int i = 0; i < 10; ++i) update_file(path, [&] { return read_file(path).value_or("") + 'x'; });
  };
  std::vector<std::future<void>> writers(4);
  for (auto& writer : writers) writer = std::async(std::launch::async, write);
  for (auto& writer : writers) writer.get();
  EXPECT_EQ(read_file(path), std::string(40, 'x'));
  EXPECT_EQ(list_folder(folder.path()), std::vector{path});
}

TEST_F(StoredFile, UsesUpTheDraftOfAWriterThatWasKilled) {
  File(folder / "size.json.draft", File::Mode::temporary).write("a long text that was never finished");
  store_file(path, "short");
  EXPECT_EQ(read_file(path), "short");
  EXPECT_EQ(list_folder(folder.path()), std::vector{path});
}

TEST_F(StoredFile, StaysAsItWasWhenTheWriterFails) {
  store_file(path, "old");
  EXPECT_THROW(update_file(path, []() -> std::string { throw std::range_error("no"); }), std::range_error);
  EXPECT_EQ(read_file(path), "old");
  EXPECT_EQ(list_folder(folder.path()), std::vector{path});
  EXPECT_THROW(store_file(path / "below", ""), FileError);
}

TEST_F(StoredFile, GoesThroughALinkAndKeepsItsPermissions) {
  std::error_code no_links;
  fs::create_symlink("real.json", path, no_links);
  if (no_links) GTEST_SKIP() << no_links.message();
  store_file(path, "first");
  EXPECT_EQ(fs::status(path).permissions(), fs::perms::owner_read | fs::perms::owner_write);
  fs::permissions(path, fs::perms(0640));
  store_file(path, "second");
  EXPECT_TRUE(fs::is_symlink(path));
  EXPECT_EQ(read_file(folder / "real.json"), "second");
  EXPECT_EQ(fs::status(path).permissions(), fs::perms(0640));
}

TEST_F(StoredFile, HasOneLockWhichEndsWithItsHolder) {
  std::optional<File> first(std::in_place, path, File::Mode::append);
  const File second(path, File::Mode::read);
  EXPECT_TRUE(first->try_lock());
  first->write("still readable");
  EXPECT_FALSE(second.try_lock());
  EXPECT_EQ(second.read(5), "still");
  first.reset();
  EXPECT_TRUE(second.try_lock());
}

TEST(Folders, APathKeepsEveryLetter) {
  EXPECT_TRUE(fs::path("größe 矿 😀").u8string() == u8"größe 矿 😀");
}

TEST(Folders, OnlyALeadingTildeIsTheHomeFolder) {
  EXPECT_EQ(expand_home("~/logs/a.log"), home_folder().value_or("~") / "logs/a.log");
  EXPECT_EQ(expand_home("~"), home_folder().value_or("~"));
  for (const char* path : {"", "~a.log", "logs/~/a.log"}) EXPECT_EQ(expand_home(path), path);
}

}  // namespace
}  // namespace sluice
