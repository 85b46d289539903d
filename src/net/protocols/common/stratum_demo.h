#pragma once

#include "net/protocols/common/demo_dialect.h"

namespace sluice {

// The pool's side of what net/protocols/common/stratum.h speaks.
class StratumDemo : public DemoDialect {
 public:
  using DemoDialect::DemoDialect;

  std::string wallet() const override { return "demo"; }
  DemoReaction receive(const Json& request, const Job& current) const override;
  // A job holds its own messages.
  std::vector<Json> announce(const Job& job) const override {
    return std::any_cast<std::vector<Json>>(job.pool_data);
  }
  Json acceptance(const Claim& claim) const override;
  Json rejection(const Claim& claim, std::string_view reason) const override;

 protected:
  static Json reply(const Json& id, const Json& result, const Json& error = {});
  static Json call(std::string_view method, const Json& params);
  static Json set_difficulty(double difficulty);

  // Hex of this many bytes, with or without 0x. Throws ProtocolError.
  static std::uint64_t read_number(const Json& value, std::size_t bytes, ByteOrder order);

 private:
  virtual std::string_view login_method() const { return "mining.authorize"; }
  virtual Json subscription() const = 0;

  // What follows the user and the job's id: by default, the whole nonce.
  virtual Claim read_claim(const Json& params) const;
};

}  // namespace sluice
