#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/clock.h"
#include "base/endpoint.h"
#include "crypto/algorithm.h"
#include "settings/device.h"

namespace sluice {

struct Coin;

struct TlsSettings {
  bool enabled = false;
  std::optional<Hash> pin;  // The SHA-256 of the server's certificate.
  bool verify = true;       // Whether the certificate must be trusted and match the host name.

  bool is_on() const { return enabled || pin; }
  bool needs_trust() const { return verify && !pin; }  // A pin is the stricter check, and replaces it.
  bool operator==(const TlsSettings&) const = default;
};

struct PoolSettings {
  Endpoint address;
  std::string user;
  std::string password = "x";
  std::optional<std::string> rig_id;
  std::optional<std::string> worker_id;
  const Algorithm* algorithm = nullptr;  // Picks the dialect, and serves jobs that name no algorithm.
  const Coin* coin = nullptr;            // Null unless the user named one.
  Seconds keepalive{60};                 // Zero: none.
  bool auto_variant = false;  // The block's version picks cn/1, cn/2 or cn/r for a job that names none.
  std::optional<std::string> dialect;  // The stratum dialect. Unset: it is detected.
  bool submit_hashrate = true;
  std::optional<std::string> user_agent;
  TlsSettings tls;
  std::optional<Endpoint> socks5;
  bool nicehash = false;
  bool extranonce_subscribe = false;
  bool daemon = false;                     // The address is a coin's node, for solo mining.
  std::optional<std::string> node_login;   // "user:password", for a node's RPC.
  std::optional<std::string> cookie_file;  // Holds the node's login, and wins over node_login.
  std::optional<Seconds> daemon_poll_interval;
  Seconds daemon_job_timeout{15};  // The age at which a block template is renewed.
  std::vector<DeviceRef> devices;  // The GPUs that mine here. Empty: those that no other pool names.
  bool dual = false;               // Its coin is mined beside a main pool's, on the same GPUs.

  bool is_in_group_of(const PoolSettings& other) const;
  std::string agent() const;
  bool is_nicehash() const;  // By the setting, or by the host's name.
  bool operator==(const PoolSettings&) const = default;
};

struct NetworkSettings {
  std::vector<PoolSettings> pools;  // The preferred one first.
  unsigned retries = 5;             // Failures in a row before the pause starts to grow.
  Seconds retry_pause{5};           // Before a failed pool is tried again.
  Seconds timeout{20};              // For a connection, and for each reply that is due.

  bool is_dual() const { return pools.front().dual; }  // For one group.
  bool operator==(const NetworkSettings&) const = default;
};

// Pools with the same `dual` and the same `devices`, in any order, back each other up. The main groups come
// first, and each kind is in the order of its first pools.
std::vector<NetworkSettings> split_into_groups(const NetworkSettings& network);

// Throws UsageError for a GPU that two groups of one kind name in the same way. This needs no OpenCL driver.
void check_groups_share_no_gpu(const std::vector<NetworkSettings>& groups);

// The index of the main group, or of the dual group, that a GPU is in, if any. Throws UsageError for a GPU in
// two lists.
std::optional<std::size_t> group_of(const std::vector<NetworkSettings>& groups, const DeviceIdentity& gpu,
                                    bool dual = false);

}  // namespace sluice
