// What the dialects of "mining.subscribe", "mining.authorize" and "mining.notify" have in common.
#pragma once

#include "net/protocols/common/dialect.h"

namespace sluice {

// Stratum's difficulty 1 is the target 0xffff * 2^208.
constexpr double hashes_at_difficulty_one = 0x1p48 / 0xffff;
Target target_of_difficulty(double difficulty);

class StratumDialect : public Dialect {
 public:
  Json greeting() override;
  Reaction receive(const Json& message) override;
  Verdict verdict(const Json& reply) const override;
  std::optional<Json> keepalive() override { return std::nullopt; }

 protected:
  explicit StratumDialect(PoolSettings pool) : pool_(std::move(pool)) {}

  // Each request has an id of its own.
  Json request(std::string_view method, Json params);

  const PoolSettings& pool() const { return pool_; }

  // For the next job.
  Target target() const { return target_of_difficulty(difficulty_); }

 private:
  virtual Json subscription_params() const;

  // The size is null where the pool gives none.
  virtual void set_extranonce(const Json& prefix, const Json& size) = 0;
  virtual Job read_job(const Json& params) const = 0;

  Reaction take_reply(const Json& reply);
  Reaction take_call(std::string_view method, const Json& message);
  Reaction take_job(const Json& params);
  Reaction take_difficulty(const Json& value);

  enum class Stage { subscribing, authorizing, logged_in };

  PoolSettings pool_;
  Stage stage_ = Stage::subscribing;
  double difficulty_ = 1;
  Json early_notice_;             // Of a job, before the extranonce was known.
  std::optional<Job> early_job_;  // Before the login was granted.
  std::uint64_t last_id_ = 0;
};

}  // namespace sluice
