#include "base/log.h"

#include "base/text.h"

namespace sluice {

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
