#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/log.h"
#include "net/io/loop.h"
#include "net/pool/failover.h"
#include "net/pool/session.h"
#include "settings/pool.h"
#include "work/job.h"

namespace sluice {

struct PoolChange {
  enum class Kind {
    down,    // Once for each outage.
    up,      // The GPUs mine for the pool again, after an outage.
    backup,  // The work now comes from this pool, which is not the first.
  };

  Kind kind = Kind::down;
  std::string pool;  // "host:port"
  std::string text;  // As in the log.
};

// All come from the loop, never from within a call to the client. Each may destroy the client.
struct PoolClientEvents {
  std::function<void(JobPtr)> on_job;
  std::function<void()> on_idle;  // There is no job to mine.
  std::function<void(const ShareResult&)> on_result;
  std::function<void(const PoolChange&)> on_change;
};

// Throws UsageError for settings that the pool is sure to refuse. It opens no socket.
void check_pool(const PoolSettings& pool);

struct ConnectionStatus {
  std::string pool;
  PeerInfo peer;
  std::optional<Seconds> uptime;  // Unset while there is no job.
  std::uint64_t failures = 0;     // Counted over all pools, since the start.
  std::size_t rank = 0;           // The pool's place in the list. The preferred pool has 0.
};

// Gets work from the best pool that answers, and never gives up. It carries out the policy of failover.h.
class PoolClient {
 public:
  // Starts to connect. Throws as check_pool does.
  PoolClient(Loop& loop, NetworkSettings settings, Log log, PoolClientEvents events);
  PoolClient(const PoolClient&) = delete;
  PoolClient& operator=(const PoolClient&) = delete;
  ~PoolClient();

  // False if the share is dropped, which makes it stale: the pool would not pay for it, or does not take it.
  bool submit(const Share& share);

  // Null while no pool has a job.
  JobPtr job() const { return job_; }
  // "host:port" of the pool that gave the last job, or of the preferred one before that.
  std::string pool_name() const;
  const PoolSettings& pool_settings() const;  // Of that pool.
  ConnectionStatus status() const;
  // Does nothing unless the pool's dialect has a request for it.
  void report_hashrate(double hashes_per_second);
  // Whether the job comes from a coin's node, so that each share is a block.
  bool is_solo() const;
  // No GPU can mine the present job, so the other pools come first for a while.
  void report_unusable_job(const std::string& reason);

  // The next two functions may drop the job without an on_idle event, so check job() after them.
  // A pool whose settings are unchanged keeps its connection, wherever it now stands in the list, and mining
  // goes on there until a pool before it has a job. Throws before any change.
  void reconfigure(NetworkSettings settings);
  // Hangs up and connects again at once, which counts as no failure.
  void restart();

 private:
  struct Pool;

  std::size_t rank_of(const Pool& pool) const;
  // Follows the failover plan, and reports what that changed.
  void update();
  void update_soon();
  void connect(Pool& pool);
  void drop_job(Pool& pool);
  void hang_up(Pool& pool);
  void switch_to(Pool& pool);
  void issue(Job job);

  void handle_job(Pool& pool, Job job);
  void handle_no_work(Pool& pool);
  void handle_result(Pool& pool, ShareResult result);
  void handle_redirect(Pool& pool, const Redirect& redirect);
  void handle_failure(Pool& pool, const Failure& failure);

  void record_change(const Pool& pool, PoolChange::Kind kind, Level level, const std::string& text);
  void record_outage(Pool& pool, Level level, const std::string& reason);
  void announce();

  Loop& loop_;
  NetworkSettings settings_;
  Log log_;
  PoolClientEvents events_;
  std::uint64_t failures_ = 0;
  std::vector<std::unique_ptr<Pool>> pools_;
  // The pool that gave the last job.
  Pool* active_ = nullptr;
  JobIssuer issuer_;
  JobPtr job_;
  JobPtr announced_job_;
  std::vector<PoolChange> changes_;  // Not yet announced.
  Timer update_timer_;
  Lifetime lifetime_;
};

}  // namespace sluice
