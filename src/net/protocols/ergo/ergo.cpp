// Ergo's pools, and its node.
#include <fmt/format.h>
#include <openssl/bn.h>
#include <openssl/crypto.h>

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "net/protocols/common/fields.h"
#include "net/protocols/common/stratum.h"
#include "net/protocols/table.h"

namespace sluice {
namespace {

using BigNumber = std::unique_ptr<BIGNUM, decltype(&BN_free)>;

Target target_below(const Json& bound) {
  constexpr std::size_t most_digits = 78;
  const std::string digits = bound.string() ? std::string(*bound.string()) : bound.text();
  BIGNUM* parsed = nullptr;
  if (digits.size() <= most_digits && digits.find_first_not_of("0123456789") == digits.npos)
    BN_dec2bn(&parsed, digits.c_str());
  const BigNumber number(parsed, BN_free);
  Hash bytes{};
  if (!number || BN_is_zero(parsed) || !BN_sub_word(parsed, 1) ||
      BN_bn2binpad(parsed, bytes.data(), sizeof bytes) < 0)
    throw ProtocolError("a job's target is missing, or is not a decimal number from 1 to 2^256");
  return Target::from_number(bytes, ByteOrder::big);
}

std::string ergo_bound_of(const Target& target) {
  const BigNumber number(BN_bin2bn(target.big_endian().data(), sizeof(Hash), nullptr), BN_free);
  BN_add_word(number.get(), 1);
  const std::unique_ptr<char, void (*)(char*)> digits(BN_bn2dec(number.get()),
                                                      [](char* it) { OPENSSL_free(it); });
  return digits.get();
}

// The bound is a decimal number, in quotes or not, that a hash must stay below. Throws ProtocolError.
Job read_ergo_job(const Algorithm& algorithm, const Json& message, const Json& height, const Json& bound) {
  Bytes input = read_hex(message, "a job's message", sizeof(Hash));
  input.resize(algorithm.min_input);
  return {.algorithm = &algorithm,
          .input = std::move(input),
          .target = target_below(bound),
          .height = read_height(height, algorithm),
          .nonce_space = {.free_bits = algorithm.nonce.bits()}};
}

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

  Reaction handle_call(std::string_view method, const Json& message) override {
    Reaction reaction = StratumDialect::handle_call(method, message);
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

class ErgoDemo final : public StratumDemo {
 public:
  using StratumDemo::StratumDemo;

  Job make_job(std::uint64_t number, double hashes_per_share) const override {
    const std::string message = to_hex(random_bytes(sizeof(Hash)));
    const std::string bound = ergo_bound_of(Target::one_in(hashes_per_share));
    Job job = read_ergo_job(algorithm(), message, number, bound);
    job.id = message.substr(0, 16);
    job.pool_data = std::vector{
        set_difficulty(1),
        call("mining.notify", Json::array({job.id, number, message, "", "", "00000002", bound, "", true}))};
    return job;
  }

 private:
  Json subscription() const override {
    return Json::array({nullptr, extranonce, algorithm().nonce.size - extranonce.size() / 2});
  }

  SubmittedShare read_share(const Json& params) const override {
    if (params[4].string() != fmt::format("{}{}", extranonce, params[2].string().value_or("")))
      throw ProtocolError("a nonce is not its prefix and the miner's digits");
    return {.nonce = read_number(params[4], algorithm().nonce.size, ByteOrder::big)};
  }
};

class ErgoNode final : public NodeDialect {
 public:
  using NodeDialect::NodeDialect;

  // A candidate never grows old: the node itself renews it.
  NodeRequest poll(bool /*renew*/) override { return {.path = "/mining/candidate"}; }

  NodeReaction receive(const Json& reply) override {
    if (const auto error = error_of(reply)) {
      throw ProtocolError(fmt::format(
          "the node has no work: it says \"{}\". It must be synced, and have ergo.node.mining = true",
          *error));
    }
    if (!reply["msg"].is_null() && reply["h"].is_null())
      throw AlgorithmError("the node's chain still uses the first Autolykos, which sluice does not support");
    Job job = read_ergo_job(algorithm(), reply["msg"], reply["h"], reply["b"]);
    job.id = to_hex(ByteView(job.input).first(4));
    return {.job = std::move(job), .tip = reply["h"].text()};
  }

  NodeRequest submission(const Share& block) const override {
    return {"/mining/solution", Json::object({{"n", to_hex(block.nonce_bytes())}})};
  }

  Verdict verdict(const Json& reply) const override {
    const auto error = error_of(reply);
    return error ? rejection_for(*error) : Verdict{.accepted = true};
  }
};

}  // namespace

DialectKind ergo_dialect() {
  return plain_dialect<ErgoStratum, ErgoDemo>("ergo", "Ergo Stratum", std::chrono::minutes(30));
}

// Always multiplies a job's target by the announced difficulty, as a test network's easy target needs.
DialectKind ergo_scaled_dialect() {
  DialectKind kind = ergo_dialect();
  kind.key = "ergo-scaled";
  kind.title = "ErgoStratumServer";
  kind.only_by_name = true;
  kind.make = make_dialect<ScaledErgoStratum>;
  return kind;
}

NodeKind ergo_node() {
  return {.payee = "the node's own key, or its miningPubKeyHex",
          .poll_interval = Seconds(0.25),
          .block_time = Seconds(120),
          .make = make_node<ErgoNode>};
}

}  // namespace sluice
