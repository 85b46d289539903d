#include "base/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/ansicolor_sink.h>

#include <array>
#include <memory>

#include <spdlog/sinks/rotating_file_sink.h>
#include "base/errors.h"
#include "base/text.h"
#include "platform/process.h"

namespace sluice {
namespace {

Log::Sink sink_for(spdlog::sink_ptr sink) {
  auto logger = std::make_shared<spdlog::logger>("sluice", std::move(sink));
  logger->set_level(spdlog::level::trace);
  logger->flush_on(spdlog::level::trace);
  logger->set_pattern("[%Y-%m-%d %H:%M:%S] %^%v%$");
  return [logger](Level level, const std::string& line) {
    const char* label = level == Level::error ? "error: " : level == Level::warning ? "warning: " : "";
    logger->log(static_cast<spdlog::level::level_enum>(level), spdlog::string_view_t(label + line));
  };
}

}  // namespace

Log Log::console(std::FILE* stream, bool colours, bool verbose) {
  const auto mode = colours ? spdlog::color_mode::automatic : spdlog::color_mode::never;
  std::shared_ptr<spdlog::sinks::ansicolor_sink<spdlog::details::console_mutex>> sink;
  if (stream == stdout) {
    sink = std::make_shared<spdlog::sinks::ansicolor_stdout_sink_mt>(mode);
  } else {
    sink = std::make_shared<spdlog::sinks::ansicolor_stderr_sink_mt>(mode);
  }
  // spdlog has no level for good news, so its levels stand for ours in order.
  constexpr std::array colour{"\033[2m", "", "\033[32m", "\033[33m", "\033[1;31m"};
  for (std::size_t level = 0; level < colour.size(); ++level) {
    sink->set_color(static_cast<spdlog::level::level_enum>(level), colour[level]);
  }
  return {sink_for(sink), verbose};
}

Log Log::with_file(const std::string& path, std::size_t limit) const try {
  return with(sink_for(std::make_shared<spdlog::sinks::rotating_file_sink_mt>(path, limit, 3)));
} catch (const spdlog::spdlog_ex& error) {
  throw UsageError(fmt::format("log-file: {}", error.what()));
}

Log Log::with_syslog() const {
  open_syslog();
  return with([](Level level, const std::string& line) {
    write_to_syslog(level == Level::error     ? Severity::error
                    : level == Level::warning ? Severity::warning
                                              : Severity::info,
                    line);
  });
}

Log Log::with(Sink other) const {
  return {[first = sink_, second = std::move(other)](Level level, const std::string& line) {
            first(level, line);
            second(level, line);
          },
          verbose_};
}

Log Log::named(std::string_view name) const {
  Log copy = *this;
  copy.prefix_ = fmt::format("{}{}: ", prefix_, name);
  return copy;
}

void Log::write(Level level, std::string_view line) const {
  if (!sink_ || (level == Level::verbose && !verbose_)) return;
  sink_(level, printable(prefix_) + printable(line));
}

void Log::write_lines(Level level, std::string_view text) const {
  for (const std::string_view line : split(trim(text), '\n')) write(level, line);
}

}  // namespace sluice
