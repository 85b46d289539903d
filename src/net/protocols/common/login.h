// What the dialects of "login", "job" and "submit" have in common: CryptoNote's, and its offshoots.
#pragma once

#include "net/protocols/common/rpc.h"

namespace sluice {

// The first request must be the login.
class LoginDialect : public RpcDialect {
 public:
  using RpcDialect::RpcDialect;

  std::optional<Json> keepalive() override;

 protected:
  Json login_params() const;
  Json keepalive_request();
  // For a job that read_blob_job has read.
  Json share_params(const Share& share) const;
  // A job of "job_id", "blob", "target" and "height".
  Job read_blob_job(const Json& fields, const Algorithm& algorithm) const;

  const std::optional<std::string>& session() const { return session_; }
  bool has_extension(std::string_view name) const;
  Verdict verdict(const Json& reply) const override;

 private:
  virtual Job read_job(const Json& fields) const = 0;

  Reaction handle(const Json& message) final;
  Reaction read_login(const Json& reply);
  NonceSpace nonce_space(const Job& job) const;

  std::optional<std::string> session_;  // Set by the login's reply.
  Json extensions_;
  Json early_job_;  // Pushed before that reply.
};

}  // namespace sluice
