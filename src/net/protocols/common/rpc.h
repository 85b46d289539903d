// What all dialects have in common whose requests carry an "id" that the reply repeats.
#pragma once

#include <map>
#include <set>

#include "net/protocols/common/dialect.h"

namespace sluice {

class RpcDialect : public Dialect {
 public:
  RpcDialect(PoolSettings pool, PoolMemory& memory) : pool_(std::move(pool)), memory_(memory) {}

  Reaction receive(const Json& message) final;
  Submission submission(const Share& share) final;

 protected:
  enum class Answer { due, optional };

  const PoolSettings& pool() const { return pool_; }
  PoolMemory& memory() const { return memory_; }

  // Each has an id of its own, from 1 up.
  Json request(std::string_view method, Json params);
  // The same with "jsonrpc". The caller adds "params".
  Json versioned_request(std::string_view method);

  // For a request that mining can do without. Pools ban those who keep sending what they do not know, so this
  // gives nothing once the pool has refused the method, hung up on it, or left a due answer out.
  std::optional<Json> if_welcome(Json request, Answer answer);

  virtual Verdict verdict(const Json& reply) const;

 private:
  struct Trial {
    std::uint64_t id;
    Answer answer;
  };

  virtual Json share_request(const Share& share) = 0;
  // Any message but the answer to a share.
  virtual Reaction take(const Json& message) = 0;
  // Whether a message answers the request whose id it has. Pools number their own calls too.
  virtual bool is_reply(const Json& message) const { return message["method"].is_null(); }

  void judge_trials(const Json& reply);

  PoolSettings pool_;
  PoolMemory& memory_;
  std::uint64_t last_id_ = 0;
  std::set<std::uint64_t> shares_;       // The ids of those that await their answer.
  std::map<std::string, Trial> trials_;  // The last optional request of each method.
};

}  // namespace sluice
