// The pool's side of the dialects of "login", "job" and "submit".
#pragma once

#include <memory>
#include <string>
#include <utility>

#include "net/protocols/common/demo_dialect.h"

namespace sluice {

// A job is a blob and a short target, unless a derived class has it otherwise.
class LoginDemo : public DemoDialect {
 public:
  LoginDemo(const Algorithm& algorithm, std::string wallet, Bytes (*random_blob)())
      : DemoDialect(algorithm), wallet_(std::move(wallet)), random_blob_(random_blob) {}

  std::string wallet() const override { return wallet_; }
  Job make_job(std::uint64_t number, double hashes_per_share) const override;
  std::vector<Json> announce(const Job& job) const override;
  DemoReaction receive(const Json& request, const Job& current) const override;
  Json acceptance(const Claim& claim) const override;
  Json rejection(const Claim& claim, std::string_view reason) const override;

 private:
  virtual Json job_fields(const Job& job) const;
  // All but the request's id.
  virtual Claim read_claim(const Json& params) const;

  std::string wallet_;
  Bytes (*random_blob_)();
};

}  // namespace sluice
