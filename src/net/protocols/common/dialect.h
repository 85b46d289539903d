// A dialect turns a pool's messages into jobs, and shares into messages. It has no socket and no clock.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "net/protocols/common/protocol_error.h"
#include "net/protocols/common/redirect.h"
#include "settings/pool.h"
#include "work/job.h"

namespace sluice {

// What follows from one message. Texts are the pool's own, and unchecked.
struct Reaction {
  std::vector<Json> to_send;
  bool logged_in = false;  // By this very message.
  std::optional<Job> job;  // Never before the login.
  std::optional<std::string> notice;
  std::optional<std::string> complaint;  // The miner's own words, on a message that it ignores.
  std::optional<Redirect> redirect;
};

struct Verdict {
  bool accepted = false;
  std::string reason;         // Of a rejection.
  bool ends_session = false;  // The reason shows that only a new login can help.
};

// The miner's side of one connection.
class Dialect {
 public:
  virtual ~Dialect() = default;

  virtual Json greeting() = 0;

  // Any object but the reply to a submission. Throws ProtocolError, for a refused login too.
  virtual Reaction receive(const Json& message) = 0;

  // Its "id" is an integer that no other request of the connection has.
  virtual Json submission(const Share& share) = 0;
  // Whether a message with a submission's id is really the answer to it.
  virtual bool is_verdict(const Json& /*reply*/) const { return true; }
  virtual Verdict verdict(const Json& reply) const = 0;

  // Nothing, if the pool knows no such request.
  virtual std::optional<Json> keepalive() = 0;
  virtual std::optional<Json> rate_report(double /*hashes_per_second*/) { return std::nullopt; }
};

// A row in the table of dialects.
struct DialectKind {
  std::string_view name;                       // As in Algorithm::dialect.
  std::string_view key = name;                 // For settings. Dialects of one algorithm differ in it.
  std::string_view title;                      // For people.
  bool answers_keepalive = false;              // So that silence after one means a dead connection.
  Seconds longest_silence{};                   // Of a pool that is well.
  const Algorithm* usual_algorithm = nullptr;  // For jobs that name none, if one can be assumed.

  // Whether a wallet asks for this dialect when no algorithm is named.
  bool (*claims_wallet)(std::string_view wallet) = [](std::string_view) { return false; };
  // Throws UsageError for settings that are sure to fail.
  void (*check)(const PoolSettings&) = [](const PoolSettings&) {};
  std::unique_ptr<Dialect> (*make)(const PoolSettings&) = nullptr;
};

// Those that a pool may speak, by its algorithm or else by its wallet, in the order to try them. Throws
// UsageError if there is none.
std::vector<const DialectKind*> dialects_for(const PoolSettings& pool);
// The first of them.
const DialectKind& dialect_for(const PoolSettings& pool);

// Of a job that names none, and so most likely of the first. Null if the settings do not tell.
const Algorithm* likely_algorithm(const PoolSettings& pool);

}  // namespace sluice
