#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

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
  bool stale = false;  // Rejected for being late.
  std::string reason;  // Of a rejection.
  Seconds latency{};
};

// Why a session has ended.
struct Failure {
  enum class Cause {
    other,
    maybe_wrong_dialect,  // The pool took the connection, but sent no usable job.
    wrong_dialect,        // The pool says so.
    wrong_settings,       // The pool speaks this dialect, but not with this wallet or algorithm.
    unpaid,               // The pool sends jobs, but ignores or rejects every share.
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
  std::function<void(const Failure&)> on_failure;  // Must destroy the session.
  std::function<bool()> has_backup;                // Whether another pool comes after this one.
};

// One connection to one pool, from connecting until the first failure.
class Session {
 public:
  virtual ~Session() = default;

  // The share must be for a job of this session. False if it is not sent: too many shares are unanswered, or
  // a node has no use for the block.
  virtual bool submit(const Share& share) = 0;

  virtual std::size_t unanswered_shares() const = 0;
  // Those of them that the next session is to send again. A session that polls keeps its blocks itself.
  virtual std::vector<Share> unanswered_blocks() const { return {}; }
  virtual PeerInfo peer() const { return {}; }
  virtual void report_hashrate(double /*hashes_per_second*/) {}
};

// A session that exchanges JSON messages over a stream. Each awaited reply must come within `timeout`.
// `kind` and `quirks` must outlive the session.
std::unique_ptr<Session> open_stream_session(Loop& loop, const PoolSettings& pool, const DialectKind& kind,
                                             PoolQuirks& quirks, Seconds timeout, Log log,
                                             SessionEvents events);

// Solo mining: a session that polls a node over HTTP, and whose shares are whole blocks. Each reply must
// come within `timeout`.
std::unique_ptr<Session> open_node_session(Loop& loop, const PoolSettings& node, Seconds timeout, Log log,
                                           SessionEvents events);

// Unset if the pool has no TLS.
std::optional<TlsTrust> trust_of(const PoolSettings& pool);

}  // namespace sluice
