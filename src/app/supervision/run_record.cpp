#include "app/supervision/run_record.h"

#include <uv.h>

#include <algorithm>
#include <chrono>
#include <system_error>
#include <utility>

#include "app/reports/report.h"
#include "base/json.h"
#include "base/text.h"
#include "platform/folders.h"
#include "platform/machine.h"
#include "platform/network.h"

namespace sluice {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t longest_record = 1 << 20;

fs::path runs_folder() {
  const std::optional<fs::path> cache = cache_folder();
  return cache ? *cache / "runs" : fs::path();
}

fs::path socket_path(const Run& run) {
  return fs::path(run.file).replace_extension("pipe");
}

std::string gpu_name(const opencl::Device& device) {
  return device.identity.pci_address.value_or(
      fmt::format("{} {}", device.identity.index, printable(device.name)));
}

// Each change adds a line, and the last one counts. After a power cut there may be none.
Run read_run(const fs::path& path) {
  const File file(path, File::Mode::read);
  Run run{.file = path, .is_alive = !file.try_lock()};
  const std::string text = file.read(longest_record);
  try {
    const Json record = Json::parse(split(trim(text), '\n').back());
    run.process = record["process"].unsigned_integer().value_or(0);
    for (const Json& gpu : record["cards"].items()) run.gpus.emplace_back(gpu.string().value_or(""));
  } catch (const JsonError&) {
    // Its time and its lock still tell.
  }
  return run;
}

}  // namespace

std::string host_suffix() {
  return '.' + to_hex(sha256(bytes_of(host_name()))).substr(0, 4);
}

std::string Run::pipe() const {
  return local_socket_name(socket_path(*this));
}

std::vector<Run> find_runs() {
  std::vector<Run> runs;
  for (const fs::path& path : list_folder(runs_folder())) {
    try {
      if (path.extension() == host_suffix()) runs.push_back(read_run(path));
    } catch (const FileError&) {
      // It has just ended.
    }
  }
  return runs;
}

std::optional<std::uint64_t> process_mining_on(const opencl::Device& device) {
  for (const Run& run : find_runs()) {
    if (run.is_alive && std::ranges::count(run.gpus, gpu_name(device)) > 0) return run.process;
  }
  return std::nullopt;
}

RunRecord::RunRecord(Log log)
    : log_(std::move(log)), run_{.process = static_cast<std::uint64_t>(uv_os_getpid())} {
  for (const Run& run : find_runs()) {
    if (!run.is_alive) remove_stale_record(run);
  }
  try {
    const fs::path folder = runs_folder();
    if (folder.empty()) throw FileError("there is no home folder");
    run_.file = folder / (to_hex(random_bytes(4)) + host_suffix());
    create();
  } catch (const std::runtime_error& error) {
    log_.warning("`sluice status` will not find this miner: {}", error.what());
    return;
  }
  renewal_.emplace(Seconds{1}, [this](const Stop&) { renew(); });
}

void RunRecord::create() {
  fs::create_directories(run_.file.parent_path());
  fs::permissions(run_.file.parent_path(), fs::perms::owner_all);
  file_.emplace(run_.file, File::Mode::append).lock();
  write();
  ++generation_;
}

void RunRecord::write() const {
  const Json gpus = Json::array({run_.gpus.begin(), run_.gpus.end()});
  file_->write(Json::object({{"process", run_.process}, {"cards", gpus}}).text() + '\n');
}

// Users and cleaning tools may empty the cache folder at any time.
void RunRecord::renew() try {
  const std::scoped_lock lock(mutex_);
  if (is_withdrawn_) return;
  const bool had_socket = std::exchange(has_socket_, fs::exists(socket_path(run_)));
  if (!file_ || !file_->is_in_place() || (had_socket && !has_socket_)) create();
  if (touch_.allows()) fs::last_write_time(run_.file, fs::file_time_type::clock::now());
} catch (const std::runtime_error&) {
  // The next renewal tries again.
}

void RunRecord::remove_stale_record(const Run& run) {
  std::error_code error;
  const auto age = fs::file_time_type::clock::now() - fs::last_write_time(run.file, error);
  // An empty record that is new may be about to get its lock.
  if (error || (run.process == 0 && age < Seconds{30}) || !fs::remove(run.file, error)) return;
  fs::remove(socket_path(run), error);
  const auto time =
      std::chrono::system_clock::now() - std::chrono::duration_cast<std::chrono::system_clock::duration>(age);
  crashes_.push_back(fmt::format(
      "the last run ended in a crash, a kill or a power cut; it was last alive at {}", format_moment(time)));
  log_.warning("{}", crashes_.back());
}

void RunRecord::set_gpus(const std::vector<opencl::Device>& devices) {
  const std::scoped_lock lock(mutex_);
  const std::vector<std::string> before = std::exchange(run_.gpus, {});
  for (const opencl::Device& device : devices) {
    const std::string& name = run_.gpus.emplace_back(gpu_name(device));
    if (std::ranges::count(before, name) > 0) continue;
    if (const auto other = process_mining_on(device)) {
      log_.warning("{}: another sluice, process {}, mines on it too, so the two share its hashrate",
                   device.label(), *other);
    }
  }
  if (!file_ || run_.gpus == before) return;
  try {
    write();
  } catch (const FileError& error) {
    log_.warning("{}", error.what());
  }
}

void RunRecord::withdraw() {
  const std::scoped_lock lock(mutex_);
  is_withdrawn_ = true;
  std::error_code ignored;
  if (file_) fs::remove(run_.file, ignored);
}

}  // namespace sluice
