#include "base/log_sinks.h"

#include <spdlog/async.h>
#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/base_sink.h>

#include <array>
#include <atomic>
#include <memory>
#include <thread>

#include "base/clock.h"
#include "base/json.h"
#include "platform/process.h"
#include "platform/terminal.h"

namespace sluice {
namespace {

using LogQueue = spdlog::details::thread_pool;

// spdlog only carries a line's level, so its first six levels stand for ours, in order.
spdlog::level::level_enum to_spdlog(Level level) {
  return static_cast<spdlog::level::level_enum>(level);
}

// Formats and writes lines, on the queue's thread.
class OutputSink final : public spdlog::sinks::base_sink<spdlog::details::null_mutex> {
 public:
  OutputSink(LogOutput output, LogQueue& queue, Log failures)
      : output_(std::move(output)), queue_(queue), failures_(std::move(failures)) {}

  std::size_t lines_done() const { return lines_taken_ + queue_.overrun_counter(); }

 private:
  void sink_it_(const spdlog::details::log_msg& line) override {
    try {
      const std::size_t lost = queue_.overrun_counter() + lines_failed_ - lines_reported_;
      if (lost > 0) {
        const std::string notice =
            fmt::format("{} log line{} could not be written here in time", lost, lost == 1 ? "" : "s");
        write({line.time, {}, "", to_spdlog(Level::warning), notice});
        lines_reported_ += lost;
      }
      write(line);
      is_failing_ = false;
    } catch (const std::runtime_error& error) {
      ++lines_failed_;
      if (!std::exchange(is_failing_, true))
        failures_.warning("{}. sluice tries again with each line", error.what());
    }
    ++lines_taken_;
  }

  void flush_() override {}

  void write(spdlog::details::log_msg line) {
    std::string quoted;
    if (output_.style == LogStyle::json) {
      quoted = Json(std::string_view(line.payload.data(), line.payload.size())).text();
      line.payload = quoted;
    }
    spdlog::memory_buf_t text;
    formats_.at(line.level).format(line, text);
    output_.write(static_cast<Level>(line.level), {text.data(), text.size()});
  }

  spdlog::pattern_formatter format(std::string_view level, std::string_view label,
                                   std::string_view colour) const {
    using enum spdlog::pattern_time_type;
    if (output_.style == LogStyle::plain) return spdlog::pattern_formatter("%v", local, "");
    if (output_.style == LogStyle::json) {
      return spdlog::pattern_formatter(
          fmt::format(R"({{"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"{}","message":%v}})", level), utc, "\n");
    }
    std::string pattern = std::string(label) + "%v";
    if (output_.style == LogStyle::coloured_text) pattern = fmt::format("{}{}\033[m", colour, pattern);
    return spdlog::pattern_formatter("[%Y-%m-%d %H:%M:%S] " + pattern, local, "\n");
  }

  LogOutput output_;
  LogQueue& queue_;
  Log failures_;
  std::array<spdlog::pattern_formatter, 6> formats_{
      format("debug", "", "\033[2m"),
      format("info", "", ""),
      format("info", "", "\033[32m"),
      format("warning", "warning: ", "\033[33m"),
      format("error", "error: ", "\033[1;31m"),
      output_.is_terminal&& output_.style != LogStyle::json
          ? spdlog::pattern_formatter("%v", spdlog::pattern_time_type::local, "\n")
          : format("info", "", "")};  // By level.
  std::atomic<std::size_t> lines_taken_{0};
  std::size_t lines_failed_ = 0;
  std::size_t lines_reported_ = 0;
  bool is_failing_ = false;
};

class AsyncOutput {
 public:
  AsyncOutput(LogOutput output, const Log& failures)
      : queue_(std::make_shared<LogQueue>(output.queue_lines, 1)),
        sink_(std::make_shared<OutputSink>(std::move(output), *queue_, failures)),
        logger_(std::make_shared<spdlog::async_logger>("", sink_, queue_,
                                                       spdlog::async_overflow_policy::overrun_oldest)) {
    logger_->set_level(spdlog::level::trace);
  }
  AsyncOutput(const AsyncOutput&) = delete;
  AsyncOutput& operator=(const AsyncOutput&) = delete;

  // The queue's destructor would wait for ever on a stalled output, so then another thread is left to run it.
  ~AsyncOutput() {
    if (!wait_until_written()) std::thread([queue = std::move(queue_)] {}).detach();
  }

  void add(Level level, std::string_view line) {
    ++lines_added_;
    logger_->log(to_spdlog(level), spdlog::string_view_t(line.data(), line.size()));
  }

 private:
  // False once the output has taken no line for two seconds.
  bool wait_until_written() const {
    for (std::size_t done = sink_->lines_done(); done < lines_added_; done = sink_->lines_done()) {
      for (const auto start = Clock::now(); sink_->lines_done() == done;
           std::this_thread::sleep_for(Seconds{0.001})) {
        if (since(start) > Seconds{2}) return false;
      }
    }
    return true;
  }

  std::shared_ptr<LogQueue> queue_;
  std::shared_ptr<OutputSink> sink_;
  std::shared_ptr<spdlog::async_logger> logger_;
  std::atomic<std::size_t> lines_added_{0};
};

std::filesystem::path log_of_age(std::filesystem::path path, int age) {
  return age == 0 ? path : path.replace_extension('.' + std::to_string(age) + path.extension().string());
}

// A file is renamed only to make room. So a log that cannot be renamed does not push the old ones out.
void age_log(const std::filesystem::path& path, int age) {
  constexpr int old_logs_kept = 3;
  std::error_code ignored;
  const std::filesystem::path next = log_of_age(path, age + 1);
  if (age + 1 < old_logs_kept && std::filesystem::exists(next, ignored)) age_log(path, age + 1);
  std::filesystem::rename(log_of_age(path, age), next, ignored);
}

}  // namespace

void LogFile::append(std::string_view text) {
  if (!file_ || !file_->is_in_place()) file_.emplace(path_, File::Mode::append);
  if (const std::uint64_t size = file_->size(); size > 0 && size + text.size() > size_limit_) {
    file_->lock();
    std::error_code ignored;
    // Another miner may just have rotated the file. If the path is a link, its target is rotated.
    if (file_->is_in_place()) age_log(std::filesystem::canonical(path_, ignored), 0);
    file_.emplace(path_, File::Mode::append);
  }
  file_->write(text);
}

Log::Sink async_sink(LogOutput output, const Log& failures) {
  return std::bind_front(&AsyncOutput::add, std::make_shared<AsyncOutput>(std::move(output), failures));
}

// spdlog's own console sink would hold the stream's lock while it is stalled, and so block the exit.
Log::Sink console_sink(std::FILE* stream, LogStyle style, const Log& failures) {
  const auto write = [stream](Level /*level*/, std::string_view line) { write_unbuffered(stream, line); };
  if (style == LogStyle::coloured_text && !shows_colours(stream)) style = LogStyle::text;
  return async_sink({.write = write, .style = style, .is_terminal = is_terminal(stream)}, failures);
}

Log::Sink file_sink(const std::filesystem::path& path, std::uint64_t size_limit, LogStyle style,
                    const Log& failures) {
  if (is_denied(path.parent_path() / "."))
    failures.warning("log-file: {} cannot be rotated, because you may not write in its folder",
                     path.string());
  const auto write = [file = std::make_shared<LogFile>(path, size_limit)](
                         Level /*level*/, std::string_view line) { file->append(line); };
  return async_sink({.write = write, .style = style}, failures.named("log-file"));
}

Log::Sink syslog_sink() {
  open_syslog();
  const auto write = [](Level level, std::string_view line) {
    using enum Severity;
    write_to_syslog(level == Level::error     ? error
                    : level == Level::warning ? warning
                                              : info,
                    std::string(line));
  };
  return async_sink({.write = write, .style = LogStyle::plain}, Log());
}

}  // namespace sluice
