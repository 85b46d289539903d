#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/bytes.h"
#include "base/clock.h"
#include "base/errors.h"
#include "platform/files.h"
#include "settings/gpu.h"
#include "settings/hours.h"
#include "settings/pool.h"
#include "settings/profit.h"

namespace sluice {

struct HttpSettings {
  bool enabled = false;
  std::optional<std::string> host = "127.0.0.1";
  std::uint16_t port = 0;  // Zero: one that the system picks.
  std::optional<std::string> access_token;
  bool restricted = true;  // Read-only.
  std::optional<std::string> id;
  std::optional<std::string> worker_id;

  bool allows_control() const { return !restricted && access_token; }
  bool operator==(const HttpSettings&) const = default;
};

struct LogSettings {
  bool verbose = false;
  bool colours = true;
  bool is_json = false;
  bool syslog = false;
  std::optional<std::string> file;
  std::uint32_t file_mebibytes = 10;

  bool operator==(const LogSettings&) const = default;
};

// Flags and files, merged and validated.
struct Config {
  const Algorithm* algorithm = nullptr;  // The default for pools that name no algorithm.
  const Coin* coin = nullptr;
  NetworkSettings network;
  DeviceSettings devices;
  ProfitSettings profit;
  bool exit_on_gpu_failure = false;
  int gpu_failure_status = static_cast<int>(ExitStatus::no_device);
  bool wake_lock = true;
  LogSettings log;
  HttpSettings http;
  bool background = false;
  bool watch = true;           // Whether a changed file is read again.
  Seconds print_time{60};      // Between hashrate reports. Zero: none.
  Seconds watchdog_time{120};  // How long a low hashrate or a lack of shares may last. Zero: for ever.
  std::optional<std::string> on_event;  // A program to run at each event.
  std::optional<Hours> hours;           // Mining pauses outside them.
  std::optional<Seconds> time_limit;    // Mining stops after so long.

  bool operator==(const Config&) const = default;
};

enum class Command {
  mine,
  setup,
  coin_list,
  profit,
  demo,
  status,
  stop,
  devices,
  doctor,
  self_test,
  bench,
  tune,
  hash,
  print_text
};

// Everything that one command line asks for.
struct Invocation {
  std::vector<std::string> arguments;
  Command command = Command::mine;
  Config config;
  std::vector<std::filesystem::path> files;  // The config files that were read.
  std::vector<FileStamp> file_stamps;        // Taken before the reading, so that no edit is missed.
  std::vector<std::string> notices;
  std::vector<std::string> warnings;    // About the settings, for the log.
  std::vector<std::string> overridden;  // Keys of the files that flags win over: "retries (by --retries)".

  std::string text;                                     // print_text: the help or the version.
  std::filesystem::path file_to_write = "config.json";  // setup
  std::optional<std::string> offered_for;  // setup: the error that it was offered in place of, if any.
  std::vector<const Algorithm*> named_algorithms;  // bench, tune, self-test, profit: any number.
  bool dry_run = false;
  std::optional<std::uint64_t> shares;  // mine, demo: end after so many accepted shares.
  bool json = false;                    // coins, status, devices, bench
  bool live = false;                    // status
  bool gpus_template = false;           // devices
  std::optional<Seconds> seconds;       // bench, tune
  bool efficiency = false;              // tune
  std::optional<Seconds> job_time;      // bench, demo
  std::optional<std::uint32_t> jobs;    // bench
  std::optional<std::string> dialect;   // demo
  std::optional<std::string> answers;   // self-test: a file of known answers.
  bool cpu = false;                     // hash
  std::optional<std::uint64_t> height;  // hash, bench, tune, demo
  std::vector<Bytes> inputs;            // hash: each of a length that the algorithm takes.
};

// Neither a flag nor a file names a pool.
class NoPoolError : public UsageError {
 public:
  using UsageError::UsageError;
};

// Drops the program's name. If a link or a copy has another miner's name, the name stays, since it tells
// whose command line this is.
std::vector<std::string> without_own_name(std::vector<std::string> words);

// Reads the arguments, less the program's name, and the config files. Throws UsageError.
Invocation read_invocation(const std::vector<std::string>& arguments);

}  // namespace sluice
