// A dialect turns a pool's messages into jobs and verdicts, and shares into messages. It has no socket and no
// clock.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "base/clock.h"
#include "base/json.h"
#include "net/protocols/common/demo_dialect.h"
#include "settings/pool.h"
#include "work/job.h"

namespace sluice {

// The other side sent something after which the connection is of no use.
class ProtocolError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The pool says that it does not know this dialect's first request.
class DialectError : public ProtocolError {
 public:
  using ProtocolError::ProtocolError;
};

// The pool understands the login, and refuses it.
class LoginError : public ProtocolError {
 public:
  using ProtocolError::ProtocolError;
};

// The pool has banned this miner, and says until when.
struct BanError : ProtocolError {
  BanError(const std::string& text, Seconds unix_time) : ProtocolError(text), end(unix_time) {}
  Seconds end;  // Since 1970.
};

// The pool works, but sluice cannot mine its algorithm.
class AlgorithmError : public ProtocolError {
 public:
  using ProtocolError::ProtocolError;
};

// A pool's request to reconnect, not yet checked. An unset host or port stays as it is.
struct Redirect {
  std::optional<std::string> host;
  std::optional<std::uint16_t> port;
  Seconds wait{0};
};

// Ties a pool's verdict to its share. Within a connection, the ids rise from 1.
using RequestId = std::uint64_t;

struct Submission {
  Json message;
  RequestId request_id = 0;
};

// A pool's or a node's answer to a share.
struct Verdict {
  bool accepted = false;
  std::string reason;                   // Of a rejection. Empty if none is given.
  bool stale = false;                   // The reason says that the share came too late.
  bool ends_session = false;            // The reason shows that only a new login can help.
  std::optional<RequestId> request_id;  // Unset: the oldest unanswered share is meant.
};

// What the session must do after one message. The texts may hold anything that the pool sent.
struct Reaction {
  std::vector<Json> to_send;
  bool logged_in = false;   // This message completed the login.
  std::optional<Job> job;   // Never before the login.
  bool no_work = false;     // The pool has withdrawn its job, and has no new one.
  bool is_stalled = false;  // A node's work is so old that a backup is the better choice.
  std::optional<Verdict> verdict;
  std::optional<Seconds> poll_in;  // When to call poll(). It replaces an earlier time.
  std::optional<std::string> pool_message;
  std::optional<std::string> warning;  // About something that the dialect ignored.
  std::optional<Redirect> redirect;
};

// What sluice has learned about one pool. It outlasts the connections to that pool.
struct PoolQuirks {
  enum class Support { unknown, supported, refused };
  std::map<std::string, Support> optional_methods;  // Only those sent so far.
  std::optional<bool> pushes_work;                  // Unset until a new block has shown it.
  bool only_pushes_work = false;                    // The pool does not know eth_getWork.
  bool warned_of_seed = false;
};

// The miner's side of one connection.
class Dialect {
 public:
  virtual ~Dialect() = default;

  // The first message to send. Null if the other side speaks first.
  virtual Json greeting() = 0;
  // Throws ProtocolError, or a subclass of it.
  virtual Reaction receive(const Json& message) = 0;
  virtual Submission submission(const Share& share) = 0;

  // Whether the pool has shown that it speaks this dialect, even if no job follows.
  virtual bool is_confirmed() const { return false; }

  virtual Reaction poll() { return {}; }
  // These two are unset if the pool knows no such request.
  virtual std::optional<Json> keepalive() { return std::nullopt; }
  virtual std::optional<Json> hashrate_report(double /*hashes_per_second*/) { return std::nullopt; }
};

// Describes a dialect, and makes its two sides.
struct DialectKind {
  std::string_view key;                                          // As in --dialect.
  std::string_view title;                                        // For the log.
  std::string (*websocket_path)(const PoolSettings&) = nullptr;  // Null: the messages are lines.
  bool is_for_nodes = false;       // For solo mining, where a node pushes its work. It needs no demo pool.
  bool only_by_name = false;       // It is never tried unless the settings name it.
  bool answers_keepalive = false;  // If so, silence after a keepalive means a dead connection.
  Seconds idle_timeout{};          // A healthy pool is never silent for longer.
  const Algorithm* fallback_algorithm = nullptr;  // For jobs that name none, if one can be assumed.

  // Whether a wallet asks for this dialect when no algorithm is named.
  bool (*recognizes_wallet)(std::string_view wallet) = [](std::string_view) { return false; };
  // Throws UsageError for settings that are sure to fail.
  void (*check)(const PoolSettings&) = [](const PoolSettings&) {};
  // The quirks must outlive the dialect.
  std::unique_ptr<Dialect> (*make)(const PoolSettings&, PoolQuirks&) = nullptr;
  std::unique_ptr<DemoDialect> (*make_demo)(const Algorithm&) = nullptr;
};

template <class Kind>
std::unique_ptr<Dialect> make_dialect(const PoolSettings& pool, PoolQuirks& quirks) {
  return std::make_unique<Kind>(pool, quirks);
}

// For a dialect that needs none of DialectKind's other fields.
template <class MinerSide, class PoolSide>
DialectKind plain_dialect(std::string_view key, std::string_view title, Seconds idle_timeout) {
  return {.key = key,
          .title = title,
          .idle_timeout = idle_timeout,
          .make = make_dialect<MinerSide>,
          .make_demo = make_demo<PoolSide>};
}

}  // namespace sluice
