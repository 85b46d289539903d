// What the dialects of "login", "job" and "submit" have in common: CryptoNote's, and Webchain's offshoot.
#pragma once

#include "net/protocols/common/dialect.h"

namespace sluice {

class LoginDialect : public Dialect {
 public:
  Reaction receive(const Json& message) override;
  Verdict verdict(const Json& reply) const override;
  std::optional<Json> keepalive() override;

 protected:
  explicit LoginDialect(PoolSettings pool) : pool_(std::move(pool)) {}

  // Each request has an id of its own, and the first must be the login. The caller adds "params".
  Json request(std::string_view method);
  Json login_params() const;
  Json share_params(const Share& share) const;

  const PoolSettings& pool() const { return pool_; }
  bool has_extension(std::string_view name) const;

 private:
  virtual const Algorithm& algorithm_of(const Json& job) const = 0;

  // An error after the login that is not the answer to a share.
  virtual Reaction take_error(const std::string& error) { return {.notice = error}; }

  Reaction read_login(const Json& reply);
  Job read_job(const Json& fields) const;
  NonceSpace nonce_space(const Job& job) const;

  PoolSettings pool_;
  std::optional<std::string> session_;  // Set by the login's reply.
  Json extensions_;
  Json early_job_;  // Pushed before that reply.
  std::uint64_t last_id_ = 0;
};

}  // namespace sluice
