// The outputs of the log. Each is an asynchronous spdlog logger with a thread of its own, so no log call
// waits for a pipe that nobody reads or for a slow disk. Why an output fails is logged to `failures`.
#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <optional>
#include <string_view>

#include "base/log.h"
#include "platform/files.h"

namespace sluice {

// `plain` is the message alone. `text` puts the time and "warning: " or "error: " before it, and `json` makes
// an object of the time, the level and the message.
enum class LogStyle { plain, text, coloured_text, json };

// To stdout or stderr, in colour only if that is a terminal.
Log::Sink console_sink(std::FILE* stream, LogStyle style, const Log& failures);
Log::Sink file_sink(const std::filesystem::path& path, std::uint64_t size_limit, LogStyle style,
                    const Log& failures);
Log::Sink syslog_sink();

// What the three are made of.
struct LogOutput {
  std::function<void(Level, std::string_view line)> write;  // Throws runtime_error.
  LogStyle style = LogStyle::text;
  bool is_terminal = false;
  std::size_t queue_lines = 4096;  // A full queue drops its oldest lines, and the output is told how many.
};
// The sink's last copy writes the queue out when it is destroyed, unless the output is stalled.
Log::Sink async_sink(LogOutput output, const Log& failures);

// At its size limit, NAME.EXT becomes NAME.1.EXT, and three old files are kept. A file that cannot be renamed
// grows. Unlike with spdlog's rotating sink, several processes may share it, and logrotate may move it away.
class LogFile {
 public:
  LogFile(std::filesystem::path path, std::uint64_t size_limit)
      : path_(std::move(path)), size_limit_(size_limit) {}

  void append(std::string_view text);  // Throws FileError.

 private:
  std::filesystem::path path_;
  std::uint64_t size_limit_;
  std::optional<File> file_;
};

}  // namespace sluice
