// What the dialects of "mining.subscribe", "mining.authorize" and "mining.notify" have in common.
#pragma once

#include "net/protocols/common/rpc.h"

namespace sluice {

// Stratum's difficulty 1 is the target 0xffff * 2^208.
constexpr double hashes_at_difficulty_one = 0x1p48 / 0xffff;
Target target_of_difficulty(double difficulty);

// Whether a job replaces the earlier ones. Any value but false means yes.
inline bool read_clean(const Json& value) {
  return value.boolean() != false;
}

// Like verdict_in(), with the meaning of Stratum's error codes.
Verdict stratum_verdict(const Json& reply);

// What a Stratum pool may ask or tell a miner apart from work: a ping, a message, a redirect.
Reaction handle_stratum_call(std::string_view method, const Json& message, const PoolSettings& pool);

// One injected line could send a rig elsewhere for good. So only the configured host is followed, or a
// sibling of a name that has three labels or more.
bool may_redirect(std::string_view configured_host, std::string_view host);

class StratumDialect : public RpcDialect {
 public:
  using RpcDialect::RpcDialect;

  Json greeting() override;

 protected:
  // The wallet, with the rig's name appended.
  std::string login() const;

  // The pool's latest values, which the next job uses.
  double difficulty() const { return difficulty_; }
  Target target() const { return target_of_difficulty(difficulty_); }
  const NonceSpace& nonces() const { return nonces_; }

  Verdict verdict(const Json& reply) const override { return stratum_verdict(reply); }
  virtual Reaction handle_call(std::string_view method, const Json& message);
  // By default, elements 1 and 2 go to set_extranonce.
  virtual void handle_subscription(const Json& result);
  // By default, the prefix is the top of a 64-bit nonce. The size is null where the pool gives none.
  virtual void set_extranonce(const Json& prefix, const Json& size);
  // The pool's answer to "mining.authorize". Throws if the pool refuses.
  virtual void check_authorization(const Json& reply) const;

  // Goes on from the subscription to the login, unless that has happened already.
  Reaction authorize();
  // Applies a harder target to the running job. An easier one waits for the next job.
  Reaction tighten_job(const Target& harder);

 private:
  virtual Json subscription_params() const;
  virtual Json authorization_params() const;
  virtual bool wants_new_extranonces() const;
  virtual Job read_job(const Json& params) const = 0;

  Reaction handle(const Json& message) final;
  Reaction handle_reply(const Json& reply);
  Reaction handle_job(const Json& params);
  Reaction handle_difficulty(const Json& value);

  enum class Stage { subscribing, authorizing, logged_in };

  Stage stage_ = Stage::subscribing;
  double difficulty_ = 1;
  NonceSpace nonces_{.free_bits = 64};
  Json job_params_;         // Of the latest job. They cannot be read before the extranonce is known.
  std::optional<Job> job_;  // The latest. It is held back until the login is granted.
};

}  // namespace sluice
