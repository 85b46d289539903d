#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>
#include <utility>

#include "platform/files.h"

namespace sluice {

// At its limit, NAME.EXT becomes NAME.1.EXT, and three such are kept. Where it cannot be moved, it grows.
// Several processes may share it, and logrotate may take it away.
class LogFile {
 public:
  LogFile(std::filesystem::path path, std::uint64_t limit) : path_(std::move(path)), limit_(limit) {}

  // Throws FileError.
  void append(std::string_view text);

 private:
  void rotate();

  std::filesystem::path path_;
  std::uint64_t limit_;
  std::optional<File> file_;
};

}  // namespace sluice
