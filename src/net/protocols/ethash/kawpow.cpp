#include <chrono>

#include "net/protocols/common/fields.h"
#include "net/protocols/common/stratum.h"
#include "net/protocols/ethash/ethash.h"
#include "net/protocols/ethash/jobs.h"

namespace sluice {
namespace {

class KawPow final : public StratumDialect {
 public:
  using StratumDialect::StratumDialect;

 private:
  Json share_request(const Share& share) override {
    return request("mining.submit", whole_share_params(login(), share));
  }

  Reaction take_call(std::string_view method, const Json& message) override {
    if (method == "mining.set_target" && message["params"][0].string())
      return tighten_job(read_target(message["params"][0]));
    Reaction reaction = StratumDialect::take_call(method, message);
    if (reaction.job) reaction.complaint = doubt_seed(*reaction.job, message["params"][2], memory());
    return reaction;
  }

  Job read_job(const Json& params) const override {
    Job job = read_dataset_job(*pool().algorithm, params[1], params[2], params[5]);
    job.id = read_id(params[0], "a job's id");
    job.target = read_target(params[3]);
    job.hashes_per_difficulty = 0x1p40 / 0xff;
    job.nonce_space = nonces();
    job.clean = read_clean(params[4]);
    return job;
  }
};

}  // namespace

DialectKind kawpow_dialect() {
  return {.key = "kawpow",
          .title = "KawPow Stratum",
          .longest_silence = std::chrono::minutes(15),
          .make = make_dialect<KawPow>,
          .make_demo = make_kawpow_demo};
}

}  // namespace sluice
