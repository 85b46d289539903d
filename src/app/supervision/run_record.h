// Each miner keeps a locked file in its user's cache folder while it runs. That is how `sluice status` and a
// second miner find it. A file without its lock is left by a run that ended without a stop.
#pragma once

#include <atomic>
#include <filesystem>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "backend/opencl/driver/device.h"
#include "base/clock.h"
#include "base/log.h"
#include "base/ticker.h"
#include "platform/files.h"

namespace sluice {

struct Run {
  std::filesystem::path file;
  std::uint64_t process = 0;
  std::vector<std::string> gpus;
  bool is_alive = false;

  std::string pipe() const;  // Where it answers.
};

// This user's, on this machine.
std::vector<Run> find_runs();

class RunRecord {
 public:
  // Says when a run has ended without a stop. A record that cannot be kept is only a warning.
  explicit RunRecord(Log log);
  // The lock lasts until here, so that `sluice stop` can wait for it.
  ~RunRecord() { withdraw(); }
  RunRecord(const RunRecord&) = delete;
  RunRecord& operator=(const RunRecord&) = delete;

  // Warns of those that another miner has too.
  void set_gpus(const std::vector<opencl::Device>& devices);
  void withdraw();

  std::string pipe() const { return run_.pipe(); }
  // Zero while there is no record. It rises each time the record is made, and the pipe must then be opened.
  unsigned generation() const { return generation_; }
  // The lines that it has logged of earlier runs.
  const std::vector<std::string>& crashes() const { return crashes_; }

 private:
  void remove_stale_record(const Run& run);
  void create();
  void write() const;
  void renew();

  Log log_;
  std::vector<std::string> crashes_;
  std::atomic<unsigned> generation_ = 0;
  std::mutex mutex_;
  Run run_;
  std::optional<File> file_;
  bool is_withdrawn_ = false;
  bool has_socket_ = false;
  Throttle touch_{Seconds{30}};  // The file's time tells when a run was last alive.
  std::optional<Ticker> pulse_;
};

}  // namespace sluice
