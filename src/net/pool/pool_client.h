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
    up,      // It gives work again.
    backup,  // The work now comes from this pool, which is not the first.
  };

  Kind kind = Kind::down;
  std::string pool;  // "host:port"
  std::string text;  // As in the log.
};

// All come from the loop, never from within a call to the client. Each may destroy the client.
struct ClientEvents {
  std::function<void(JobPtr)> on_job;
  std::function<void()> on_idle;  // No job is live any more.
  std::function<void(const ShareResult&)> on_result;
  std::function<void(const PoolChange&)> on_change;
};

// Throws UsageError for settings that the pool is sure to refuse. It opens no socket.
void check_pool(const PoolSettings& pool);

struct ConnectionStatus {
  std::string pool;
  PeerInfo peer;
  std::optional<Seconds> uptime;  // Unset while there is no job.
  std::uint64_t failures = 0;     // Of all pools, since the start.
  std::size_t rank = 0;           // Of the pool. The preferred one has 0.
};

// Gets work from the best pool that answers, and never gives up. It carries out the policy of failover.h.
class Client {
 public:
  // Starts to connect. Throws as check_pool does.
  Client(Loop& loop, NetworkSettings settings, Log log, ClientEvents events);
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  ~Client();

  // False if the share is dropped, which makes it stale: the pool would not pay for it, or does not take it.
  bool submit(const Share& share);

  // Null while there is none.
  JobPtr job() const { return job_; }
  // "host:port" of the pool that gave the last job, or of the preferred one before that.
  std::string pool_name() const;
  ConnectionStatus status() const;
  // To a pool whose dialect has a request for it.
  void report_rate(double hashes_per_second);
  // Whether the job comes from a coin's node, so that each share is a block.
  bool is_solo() const;
  // No GPU can mine the present job, so the other pools come first for a while.
  void report_unusable_job(const std::string& reason);

  // These two bring no event, so job() tells what is left.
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

  void take_job(Pool& pool, Job job);
  void take_no_work(Pool& pool);
  void take_result(Pool& pool, ShareResult result);
  void take_redirect(Pool& pool, const Redirect& redirect);
  void take_failure(Pool& pool, const Failure& failure);

  void note_change(const Pool& pool, PoolChange::Kind kind, Level level, const std::string& text);
  void note_outage(Pool& pool, Level level, const std::string& reason);
  void announce();

  Loop& loop_;
  NetworkSettings settings_;
  Log log_;
  ClientEvents events_;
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
