#pragma once

#include <atomic>
#include <filesystem>

namespace sluice {

// If the process crashes while this lives, the file is made, empty, in its existing folder. A kill or a power
// cut makes none. Any thread may hold one; past 64 at a time, they do nothing.
class CrashNote {
 public:
  explicit CrashNote(std::filesystem::path path);
  ~CrashNote();
  CrashNote(const CrashNote&) = delete;
  CrashNote& operator=(const CrashNote&) = delete;

  // For the handler of a crash.
  static void leave_all();

 private:
  std::filesystem::path path_;
  std::atomic<const std::filesystem::path*>* slot_ = nullptr;
};

}  // namespace sluice
