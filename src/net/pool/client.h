#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/log.h"
#include "net/io/loop.h"
#include "net/pool/session.h"
#include "settings/pool.h"
#include "work/job.h"

namespace sluice {

// All come from the loop, never from within a call to the client. Each may destroy the client.
struct ClientEvents {
  std::function<void(JobPtr)> on_job;
  std::function<void()> on_idle;  // No job is live any more.
  std::function<void(const ShareResult&)> on_result;
};

// Throws UsageError for settings that the pool is sure to refuse. It opens no socket.
void check_pool(const PoolSettings& pool);

// The pause after so many failures in a row: `first`, and then longer and longer, up to a cap.
Seconds retry_delay(Seconds first, unsigned failures);

struct ConnectionStatus {
  std::string pool;
  PeerInfo peer;
  std::optional<Seconds> uptime;  // Unset while there is no job.
  std::uint64_t failures = 0;     // Of all pools, since the start.
};

// Gets work from the best pool that answers, and never gives up. A pool that keeps failing brings in the next
// one, and is still tried meanwhile, so that it takes over again as soon as it has a job.
class Client {
 public:
  // Starts to connect. Throws as check_pool does.
  Client(Loop& loop, NetworkSettings settings, Log log, ClientEvents events);
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  ~Client();

  // False if the share is dropped: its job is no longer live, or its session does not take it.
  bool submit(const Share& share);

  // "host:port" of the pool that gave the last job, or of the preferred one before that.
  std::string pool_name() const;
  ConnectionStatus status() const;
  // To a pool whose dialect has a request for it.
  void report_rate(double hashes_per_second);

  // Hangs up, and starts again with these pools. No job is live after it. Throws before any change.
  void reconfigure(NetworkSettings settings);

 private:
  struct Pool;

  void connect(Pool& pool);
  void hang_up(Pool& pool);
  void switch_to(Pool& pool);
  void take_job(Pool& pool, Job job);
  void take_result(Pool& pool, const ShareResult& result);
  void take_redirect(Pool& pool, const Redirect& redirect);
  void take_failure(Pool& pool, const std::string& reason);
  void reconnect(Pool& pool, std::optional<Seconds> asked_wait);

  Loop& loop_;
  NetworkSettings settings_;
  Log log_;
  ClientEvents events_;
  std::uint64_t failures_ = 0;
  std::vector<std::unique_ptr<Pool>> pools_;
  std::size_t active_ = 0;  // The pool that gave the last job.
  JobIssuer issuer_;
  JobPtr job_;  // Null while idle.
};

}  // namespace sluice
