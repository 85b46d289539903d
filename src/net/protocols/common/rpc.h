// What all dialects have in common whose requests carry an "id" that the reply repeats.
#pragma once

#include <map>
#include <set>

#include "net/protocols/common/dialect.h"
#include "net/protocols/common/fields.h"

namespace sluice {

class RpcDialect : public Dialect {
 public:
  RpcDialect(PoolSettings pool, PoolQuirks& quirks) : pool_(std::move(pool)), quirks_(quirks) {}

  Reaction receive(const Json& message) final;
  Submission submission(const Share& share) final;

 protected:
  // Whether a pool that supports a request must reply to it.
  enum class Answer { required, optional };

  const PoolSettings& pool() const { return pool_; }
  PoolQuirks& quirks() const { return quirks_; }

  // Makes a request with the next id. The first id is 1.
  Json request(std::string_view method, Json params);
  // The same with "jsonrpc". The caller adds "params".
  Json versioned_request(std::string_view method);

  // For a request that mining can do without. Pools ban miners that keep sending unknown methods, so this
  // returns nothing once the pool has refused the method, hung up on it, or left out a required reply.
  std::optional<Json> if_supported(Json request, Answer answer);

  virtual Verdict verdict(const Json& reply) const { return verdict_in(reply); }

 private:
  struct OptionalRequest {
    std::uint64_t id;
    Answer answer;
  };

  virtual Json share_request(const Share& share) = 0;
  // Any message but the answer to a share.
  virtual Reaction handle(const Json& message) = 0;
  // Whether a message answers the request whose id it has. Pools number their own calls too.
  virtual bool is_reply(const Json& message) const { return message["method"].is_null(); }

  void note_support(const Json& reply);

  PoolSettings pool_;
  PoolQuirks& quirks_;
  std::uint64_t last_id_ = 0;
  std::set<std::uint64_t> shares_;                            // The ids of the unanswered shares.
  std::map<std::string, OptionalRequest> optional_requests_;  // The last optional request of each method.
};

}  // namespace sluice
