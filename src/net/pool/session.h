#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "base/clock.h"
#include "base/log.h"
#include "net/io/certificate.h"
#include "net/io/loop.h"
#include "net/io/stream.h"
#include "net/protocols/common/dialect.h"
#include "settings/pool.h"
#include "work/job.h"

namespace sluice {

struct ShareResult {
  Share share;
  bool accepted = false;
  bool stale = false;  // Refused for being late. Any other refusal makes it invalid.
  std::string reason;  // Of a rejection.
  Seconds latency{};
};

struct Failure {
  enum class Cause {
    other,
    doubtful_dialect,  // It connected, and got no work that it could use.
    wrong_dialect,     // The pool says so.
    wrong_settings,    // The pool speaks this dialect, but not with this wallet or algorithm.
    unpaid,            // It gives jobs, and leaves shares unanswered or refuses them all.
  };

  std::string reason;
  Cause cause = Cause::other;
  Seconds min_pause{};  // Before the next connection, as for a ban.
};

// All come from the loop, never from within a call to the session. Each may destroy the session.
struct SessionEvents {
  std::function<void(Job)> on_job;
  std::function<void()> on_no_work;
  std::function<void(ShareResult)> on_result;  // With no reason, if the pool gives none.
  std::function<void(const Redirect&)> on_redirect;
  std::function<void(const Failure&)> on_failure;  // Must destroy it.
  std::function<bool()> has_backup = [] { return false; };
};

// One attempt to work for one pool, from connecting until the first failure.
class Session {
 public:
  virtual ~Session() = default;

  // For a job of this session. False if it is not sent: the pool is too far behind, or a node has no use for
  // it.
  virtual bool submit(const Share& share) = 0;

  virtual std::size_t unanswered_shares() const = 0;
  virtual PeerInfo peer() const { return {}; }
  virtual void report_rate(double /*hashes_per_second*/) {}
};

// A session in messages of JSON over a stream. Whatever is due must come within `timeout`. The kind and the
// memory must outlive it.
std::unique_ptr<Session> open_stream_session(Loop& loop, const PoolSettings& pool, const DialectKind& kind,
                                             PoolMemory& memory, Seconds timeout, Log log,
                                             SessionEvents events);

// Solo mining: a session that polls a node over HTTP, and whose shares are whole blocks. Each reply must
// come within `timeout`.
std::unique_ptr<Session> open_node_session(Loop& loop, const PoolSettings& node, Seconds timeout, Log log,
                                           SessionEvents events);

// Unset if the pool has no TLS.
std::optional<TlsTrust> trust_of(const PoolSettings& pool);

}  // namespace sluice
