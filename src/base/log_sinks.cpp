#include "base/log_sinks.h"

#include <fmt/chrono.h>

#include <array>
#include <memory>
#include <string>
#include <utility>

#include "base/line_queue.h"
#include "base/log_file.h"
#include "platform/machine.h"
#include "platform/process.h"
#include "platform/terminal.h"

namespace sluice {
namespace {

constexpr std::size_t console_backlog = 256 << 10;
constexpr std::size_t file_backlog = 4 << 20;

Log::Sink queued(LineQueue::Output output, std::size_t capacity, const Log& complaints) {
  return [queue = std::make_shared<LineQueue>(std::move(output), capacity, complaints)](
             Level level, const std::string& line) { queue->add(level, line); };
}

std::string stamped(const LogLine& line, bool in_colour) {
  constexpr std::array colours{"\033[2m", "", "\033[32m", "\033[33m", "\033[1;31m"};  // By level.
  const char* label = line.level == Level::error     ? "error: "
                      : line.level == Level::warning ? "warning: "
                                                     : "";
  return fmt::format("[{:%Y-%m-%d %H:%M:%S}] {}{}{}{}\n", local_time(line.time),
                     in_colour ? colours.at(static_cast<std::size_t>(line.level)) : "", label, line.text,
                     in_colour ? "\033[m" : "");
}

}  // namespace

Log::Sink console_sink(std::FILE* stream, bool colours, const Log& complaints) {
  const auto write = [stream, in_colour = colours && shows_colours(stream)](const LogLine& line) {
    write_unbuffered(stream, stamped(line, in_colour));
  };
  return queued(write, console_backlog, complaints);
}

Log::Sink file_sink(const std::filesystem::path& path, std::uint64_t limit, const Log& complaints) {
  if (is_denied(path.parent_path() / ".")) {
    complaints.warning("log-file: you may not write in the folder of {}, so it cannot be rotated",
                       path.string());
  }
  const auto write = [file = std::make_shared<LogFile>(path, limit)](const LogLine& line) {
    file->append(stamped(line, false));
  };
  return queued(write, file_backlog, complaints.named("log-file"));
}

Log::Sink syslog_sink() {
  open_syslog();
  const auto write = [](const LogLine& line) {
    write_to_syslog(line.level == Level::error     ? Severity::error
                    : line.level == Level::warning ? Severity::warning
                                                   : Severity::info,
                    line.text);
  };
  return queued(write, console_backlog, Log());
}

}  // namespace sluice
