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

// The pool is in order, but sluice does not know or does not have its algorithm.
class AlgorithmError : public ProtocolError {
 public:
  using ProtocolError::ProtocolError;
};

// A pool's request to connect again, as it came. What it leaves out stays as it is.
struct Redirect {
  std::optional<std::string> host;
  std::optional<std::uint16_t> port;
  Seconds wait{0};
};

// Ties a verdict to its share. Within a connection, they rise from above zero.
using Ticket = std::uint64_t;

struct Submission {
  Json message;
  Ticket ticket = 0;
};

struct Verdict {
  bool accepted = false;
  std::string reason;            // Of a rejection. Empty if none is given.
  bool stale = false;            // The reason says that the share came too late.
  bool ends_session = false;     // The reason shows that only a new login can help.
  std::optional<Ticket> ticket;  // Unset: it is for the oldest share that has none yet.
};

// What follows from one message. Texts are the pool's own, and unchecked.
struct Reaction {
  std::vector<Json> to_send;
  bool logged_in = false;   // By this very message.
  std::optional<Job> job;   // Never before the login.
  bool no_work = false;     // The last job is void, and the next may be long in coming.
  bool is_stalled = false;  // A node's work is so old that a backup is the better choice.
  std::optional<Verdict> verdict;
  std::optional<Seconds> poll_in;  // When to call poll(). It replaces an earlier wish.
  std::optional<std::string> notice;
  std::optional<std::string> complaint;  // The miner's own words, on something that it ignores.
  std::optional<Redirect> redirect;
};

// What one pool has shown of its ways, over all connections to it.
struct PoolMemory {
  enum class Standing { untold, welcome, refused };
  std::map<std::string, Standing> optional_methods;  // Those that it has been sent.
  std::optional<bool> pushes_work;                   // Unset until a new block has shown it.
  bool only_pushes_work = false;                     // It does not know the request for work.
  bool warned_of_seed = false;
};

// The miner's side of one connection.
class Dialect {
 public:
  virtual ~Dialect() = default;

  // Null, if the other side speaks first.
  virtual Json greeting() = 0;
  // Throws ProtocolError, or a kind of it.
  virtual Reaction receive(const Json& message) = 0;
  virtual Submission submission(const Share& share) = 0;

  // Whether the pool has shown that it speaks this dialect, even if no job follows.
  virtual bool is_understood() const { return false; }

  virtual Reaction poll() { return {}; }
  // Nothing, if the pool knows no such request.
  virtual std::optional<Json> keepalive() { return std::nullopt; }
  virtual std::optional<Json> rate_report(double /*hashes_per_second*/) { return std::nullopt; }
};

struct DialectKind {
  std::string_view key;                                          // For settings.
  std::string_view title;                                        // For people.
  std::string (*websocket_path)(const PoolSettings&) = nullptr;  // Null: the messages are lines.
  bool is_for_nodes = false;       // For solo mining, where a node pushes its work. It needs no demo pool.
  bool only_by_name = false;       // It is never tried unless the settings name it.
  bool answers_keepalive = false;  // So that silence after one means a dead connection.
  Seconds longest_silence{};       // Of a pool that is well.
  const Algorithm* usual_algorithm = nullptr;  // For jobs that name none, if one can be assumed.

  // Whether a wallet asks for this dialect when no algorithm is named.
  bool (*claims_wallet)(std::string_view wallet) = [](std::string_view) { return false; };
  // Throws UsageError for settings that are sure to fail.
  void (*check)(const PoolSettings&) = [](const PoolSettings&) {};
  // The memory must outlive the dialect.
  std::unique_ptr<Dialect> (*make)(const PoolSettings&, PoolMemory&) = nullptr;
  std::unique_ptr<DemoDialect> (*make_demo)(const Algorithm&) = nullptr;
};

template <class Kind>
std::unique_ptr<Dialect> make_dialect(const PoolSettings& pool, PoolMemory& memory) {
  return std::make_unique<Kind>(pool, memory);
}

}  // namespace sluice
