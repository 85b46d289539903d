// Where a log can go. None of these holds up a writer. Each has a thread, and says to `complaints` why it
// fails.
#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>

#include "base/log.h"

namespace sluice {

// To stdout or stderr, in colour only if that is a terminal.
Log::Sink console_sink(std::FILE* stream, bool colours, const Log& complaints);
Log::Sink file_sink(const std::filesystem::path& path, std::uint64_t limit, const Log& complaints);
Log::Sink syslog_sink();

}  // namespace sluice
