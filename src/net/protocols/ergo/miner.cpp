#include <chrono>
#include <optional>
#include <string>
#include <utility>

#include "net/protocols/common/fields.h"
#include "net/protocols/common/stratum.h"
#include "net/protocols/ergo/ergo.h"

namespace sluice {
namespace {

// A job has the share's target, so the announced difficulty says nothing.
class ErgoStratum : public StratumDialect {
 public:
  using StratumDialect::StratumDialect;

 protected:
  Job read_job(const Json& params) const override {
    Job job = read_ergo_job(*pool().algorithm, params[2], params[1], params[6]);
    job.id = read_id(params[0], "a job's id");
    job.nonce_space = nonces();
    job.clean = read_clean(params[8]);
    return job;
  }

 private:
  Reaction take_call(std::string_view method, const Json& message) override {
    Reaction reaction = StratumDialect::take_call(method, message);
    // A new height voids the earlier jobs, whatever the pool's flag says.
    if (auto& job = reaction.job; job && std::exchange(height_, job->height) != job->height)
      job->clean = true;
    return reaction;
  }

  // Some pools read only the miner's own digits of the nonce, and others only the whole of it.
  Json share_request(const Share& share) override {
    const std::string nonce = to_hex(share.nonce_bytes());
    const std::string own_digits = nonce.substr(nonce.size() - share.job->nonce_space.free_bits / 4);
    return request("mining.submit", Json::array({login(), share.job->id, own_digits, "undefined", nonce}));
  }

  std::optional<std::uint64_t> height_;
};

class ScaledErgoStratum final : public ErgoStratum {
 public:
  using ErgoStratum::ErgoStratum;

 private:
  Job read_job(const Json& params) const override {
    Job job = ErgoStratum::read_job(params);
    job.target = Target::of_fraction(difficulty() / job.target.expected_hashes());
    return job;
  }
};

}  // namespace

DialectKind ergo_dialect() {
  return {.key = "ergo",
          .title = "Ergo Stratum",
          .longest_silence = std::chrono::minutes(30),
          .make = make_dialect<ErgoStratum>,
          .make_demo = make_ergo_demo};
}

DialectKind ergo_scaled_dialect() {
  DialectKind kind = ergo_dialect();
  kind.key = "ergo-scaled";
  kind.title = "ErgoStratumServer";
  kind.only_by_name = true;  // Nothing on the wire tells the two apart.
  kind.make = make_dialect<ScaledErgoStratum>;
  return kind;
}

}  // namespace sluice
