#include "app/supervision/last_run.h"

#include <uv.h>

#include <algorithm>
#include <utility>

#include "app/reports/report.h"
#include "app/supervision/run_record.h"
#include "base/json.h"
#include "base/text.h"
#include "platform/folders.h"
#include "platform/terminal.h"

namespace sluice {
namespace {

std::optional<std::filesystem::path> last_run_file() {
  const std::optional<std::filesystem::path> cache = cache_folder();
  return cache ? std::optional(*cache / ("last-run" + host_suffix())) : std::nullopt;
}

}  // namespace

std::string describe_last_run() try {
  const std::optional<std::filesystem::path> file = last_run_file();
  const Json run = Json::parse(file ? read_file(*file).value_or("") : "");
  if (!run["lines"].is_array()) return "";
  // A run that ends in order deletes its record.
  const bool has_crashed = std::ranges::any_of(
      find_runs(), [&](const Run& it) { return it.process == run["process"].unsigned_integer(); });
  std::string text =
      has_crashed ? "the last run ended in a crash, a kill or a power cut" : "the last run has ended";
  text += fmt::format("\nits last report, at {}:\n", printable(run["time"].scalar()));
  for (const Json& line : run["lines"].items()) text += printable(line.scalar()) + '\n';
  return text;
} catch (const JsonError&) {
  return "";
}

LastRunWriter::LastRunWriter() {
  writer_.emplace(Seconds{0.5}, [this](const Stop&) { write_pending(); });
}

void LastRunWriter::save(const Snapshot& now) {
  // A short run is saved often. A long one spares the disk, which on many rigs is a USB stick.
  next_save_ = after(std::clamp(now.uptime / 4, Seconds{1}, Seconds{30}));
  const std::vector<std::string> lines = status_lines(now, TerminalSize{}.columns);
  const Json run = Json::object({{"process", static_cast<std::uint64_t>(uv_os_getpid())},
                                 {"time", format_moment(std::chrono::system_clock::now())},
                                 {"lines", Json::array({lines.begin(), lines.end()})}});
  const std::scoped_lock lock(mutex_);
  pending_ = run.text();
}

void LastRunWriter::close(const Snapshot& now) {
  writer_.reset();
  save(now);
  write_pending();
}

void LastRunWriter::write_pending() try {
  std::unique_lock lock(mutex_);
  const std::string text = std::exchange(pending_, {});
  lock.unlock();
  if (text.empty()) return;
  if (const auto file = last_run_file()) store_file(*file, text);
} catch (const std::runtime_error&) {
  // RunRecord warns of a cache folder that cannot be written.
}

}  // namespace sluice
