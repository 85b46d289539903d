#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/clock.h"
#include "crypto/algorithm.h"

namespace sluice {

struct Endpoint {
  std::string host;  // A name or an address; IPv6 without brackets.
  std::uint16_t port = 0;

  std::string text() const;  // "host:port", or "[::1]:port".
  bool operator==(const Endpoint&) const = default;
};

struct PoolSettings {
  Endpoint address;
  std::string user;
  std::string password = "x";
  std::optional<std::string> rig_id;
  std::optional<std::string> worker_id;
  const Algorithm* algorithm = nullptr;  // Picks the dialect, and serves jobs that name no algorithm.
  Seconds keepalive{60};                 // Zero: none.
  bool nicehash = false;
  bool extranonce_subscribe = false;
  bool daemon = false;  // It is a coin's node, for solo mining.
  std::optional<Seconds> daemon_poll_interval;
  Seconds daemon_job_timeout{15};  // After which a block template is renewed.

  bool is_nicehash() const;  // By the setting, or by the host's name.
  bool operator==(const PoolSettings&) const = default;
};

struct NetworkSettings {
  std::vector<PoolSettings> pools;  // The preferred one first.
  unsigned retries = 5;             // Failures in a row before the next pool is tried.
  Seconds retry_pause{5};           // After the first failure; it grows with further ones.
  Seconds timeout{20};              // For a connection, and for each reply that is due.

  bool operator==(const NetworkSettings&) const = default;
};

}  // namespace sluice
