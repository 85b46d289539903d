#include <chrono>
#include <memory>
#include "net/protocols/common/fields.h"
#include "net/protocols/common/stratum.h"
#include "net/protocols/ethash/ethash.h"

namespace sluice {
namespace {

class KawPow final : public StratumDialect {
 public:
  explicit KawPow(const PoolSettings& pool) : StratumDialect(pool) {}

  Json submission(const Share& share) override {
    Json params = Json::array({pool().user, share.job->id});
    for (const Json& field : nonce_header_and_mix(share)) params.push(field);
    return request("mining.submit", params);
  }

 private:
  void set_extranonce(const Json& prefix, const Json& /*size*/) override {
    nonces_ = read_nonce_prefix(prefix);
  }

  Job read_job(const Json& params) const override {
    Job job = read_dataset_job(*pool().algorithm, params[1], params[2], params[5]);
    job.id = read_id(params[0], "a job's id");
    job.target = Target::from_number(read_number256(params[3], "a job's target"), ByteOrder::big);
    job.hashes_per_difficulty = 0x1p40 / 0xff;
    job.nonce_space = nonces_;
    job.clean = params[4].boolean().value_or(true);
    return job;
  }

  NonceSpace nonces_;
};

}  // namespace

DialectKind kawpow_dialect() {
  return {.name = "kawpow",
          .title = "KawPow Stratum",
          .longest_silence = std::chrono::minutes(15),
          .make = [](const PoolSettings& pool) -> std::unique_ptr<Dialect> {
            return std::make_unique<KawPow>(pool);
          }};
}

}  // namespace sluice
