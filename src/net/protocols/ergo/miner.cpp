#include <chrono>
#include <optional>
#include <string>
#include <utility>

#include "net/protocols/common/fields.h"
#include "net/protocols/common/stratum.h"
#include "net/protocols/ergo/ergo.h"

namespace sluice {
namespace {

class ErgoStratum : public StratumDialect {
 public:
  using StratumDialect::StratumDialect;

 private:
  // At most pools a job has the share's target, and the announced difficulty says nothing. MoneroOcean and
  // ErgoStratumServer send the network's target, which the difficulty multiplies. NiceHash announces the
  // job's own number of hashes, and scaling by that would make every hash a share.
  virtual bool is_scaled(double hashes) const {
    constexpr double hardest_share = 1e12;  // An hour's work for a fast GPU.
    return difficulty() > 1 && hashes > hardest_share && hashes / difficulty() >= 4;
  }

  Job read_job(const Json& params) const override {
    Job job = read_ergo_job(*pool().algorithm, params[2], params[1], params[6]);
    job.id = read_id(params[0], "a job's id");
    job.nonce_space = nonces();
    job.clean = read_clean(params[8]);
    if (const double hashes = job.target.expected_hashes(); is_scaled(hashes))
      job.target = Target::of_fraction(difficulty() / hashes);
    return job;
  }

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
  bool is_scaled(double /*hashes*/) const override { return true; }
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
  kind.only_by_name = true;
  kind.make = make_dialect<ScaledErgoStratum>;
  return kind;
}

}  // namespace sluice
