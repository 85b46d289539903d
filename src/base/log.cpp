#include "base/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/ansicolor_sink.h>

#include <array>
#include <memory>

#include "base/text.h"

namespace sluice {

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
  auto logger = std::make_shared<spdlog::logger>("sluice", sink);
  logger->set_level(spdlog::level::trace);
  logger->set_pattern("[%Y-%m-%d %H:%M:%S] %^%v%$");
  return {[logger](Level level, const std::string& line) {
            const char* label = level == Level::error ? "error: " : level == Level::warning ? "warning: " : "";
            logger->log(static_cast<spdlog::level::level_enum>(level), spdlog::string_view_t(label + line));
          },
          verbose};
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
