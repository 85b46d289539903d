// Each miner keeps a locked file in its user's cache folder while it runs. That is how `sluice status` and a
// second miner find it. A file without its lock is left by a run that crashed or was killed.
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

  std::string pipe() const;  // The name of the socket on which the miner answers.
};

// The extension of this machine's files in the cache, since a home folder may serve several machines.
std::string host_suffix();

// This user's runs on this machine, alive or not.
std::vector<Run> find_runs();
// The process of this user's miner on that GPU, if there is one.
std::optional<std::uint64_t> process_mining_on(const opencl::Device& device);

class RunRecord {
 public:
  // Logs the earlier runs that crashed. A record that cannot be written is only a warning.
  explicit RunRecord(Log log);
  // The lock lasts until here, so that `sluice stop` can wait for it.
  ~RunRecord() { withdraw(); }
  RunRecord(const RunRecord&) = delete;
  RunRecord& operator=(const RunRecord&) = delete;

  // Also warns of the GPUs that another miner uses.
  void set_gpus(const std::vector<opencl::Device>& devices);
  void withdraw();  // Deletes the file, and keeps its lock.

  std::string pipe() const { return run_.pipe(); }
  // Zero while there is no record. It rises each time the record is made, and the pipe must then be opened.
  unsigned generation() const { return generation_; }
  // The log lines about earlier runs that crashed.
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
  std::optional<Ticker> renewal_;
};

}  // namespace sluice
