#pragma once

#include "config/formats.h"
#include "config/setting.h"

// Every setting is one row in one of these tables.
namespace sluice::config {

// A pool as a user describes it: perhaps switched off, or not yet filled in.
struct PoolEntry {
  PoolSettings settings;
  Url url;  // Its scheme wins over the "tls": false and the like that files tend to carry.
  std::optional<Json> variant;  // Of the algorithm's series, as in xmrig-amd.
  bool asks_for_trust = false;  // "tls-verify" is given, which implies TLS.
  std::string origin;           // "config.json: pools[0]". Empty: the command line.
};

// The settings so far, while files and flags are being read.
struct Draft {
  Config config;  // Without its pools.
  std::vector<PoolEntry> pools;
  std::optional<std::string> user_agent;
};

const Table<Draft>& general_table();  // The top level of a file.
const Table<Draft>& http_table();
const Table<PoolEntry>& pool_table();      // An entry of "pools".
const Table<GpuEntry>& gpu_table();        // An entry of "gpus".
const Table<Invocation>& one_run_table();  // Flags that a file cannot hold.

// The two parts of the help that are of use to every command.
inline constexpr std::string_view choice_heading = "What to mine, and on which GPUs";
inline constexpr std::string_view this_run_heading = "This command";

struct FlagInfo {
  Flag flag;
  std::string range;
  std::string_view heading;  // In the help. Empty for another miner's flag.
};

// The flags of all tables, in the order of the help.
std::vector<FlagInfo> all_flags();

}  // namespace sluice::config
