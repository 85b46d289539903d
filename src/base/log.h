#pragma once

#include <fmt/format.h>

#include <functional>
#include <string>
#include <string_view>
#include <utility>

namespace sluice {

// `table` is `info` for a table's line, which a terminal shows without the time, to leave it the whole width.
enum class Level { verbose, info, success, warning, error, table };

// A cheap, copyable handle that any thread may write to. Every line is made printable here, so text from
// a pool, a driver or a user can be logged as it came.
class Log {
 public:
  using Sink = std::function<void(Level, const std::string& line)>;

  Log() = default;  // Discards everything.
  Log(Sink sink, bool verbose) : sink_(std::move(sink)), verbose_(verbose) {}

  // The same log, written to `other` too.
  Log with(Sink other) const;
  // The same log, with "name: " before each line.
  Log named(std::string_view name) const;

  void write(Level level, std::string_view line) const;

  // For text that is meant to have several lines, such as a compiler's log.
  void write_lines(Level level, std::string_view text) const;

  template <class... Args>
  void verbose(fmt::format_string<Args...> format, Args&&... args) const {
    if (verbose_) write(Level::verbose, fmt::format(format, std::forward<Args>(args)...));
  }
  template <class... Args>
  void info(fmt::format_string<Args...> format, Args&&... args) const {
    write(Level::info, fmt::format(format, std::forward<Args>(args)...));
  }
  template <class... Args>
  void success(fmt::format_string<Args...> format, Args&&... args) const {
    write(Level::success, fmt::format(format, std::forward<Args>(args)...));
  }
  template <class... Args>
  void warning(fmt::format_string<Args...> format, Args&&... args) const {
    write(Level::warning, fmt::format(format, std::forward<Args>(args)...));
  }
  template <class... Args>
  void error(fmt::format_string<Args...> format, Args&&... args) const {
    write(Level::error, fmt::format(format, std::forward<Args>(args)...));
  }

 private:
  Sink sink_;
  bool verbose_ = false;
  std::string prefix_;
};

}  // namespace sluice
