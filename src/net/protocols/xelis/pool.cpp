// XELIS's pools.
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "crypto/words.h"
#include "crypto/xelis/xelis.h"
#include "net/protocols/common/fields.h"
#include "net/protocols/common/stratum.h"
#include "net/protocols/xelis/xelis.h"

namespace sluice {
namespace {

// The parts of the work that a pool gives once for many jobs.
struct XelisPayee {
  Hash extranonce{};
  Hash public_key{};
};

// From the parameters of "mining.notify". The difficulty counts hashes.
Job read_xelis_job(const Algorithm& algorithm, const Json& params, const XelisPayee& payee,
                   double difficulty) {
  check_xelis_version(params[3]);
  const std::optional<std::uint64_t> time = hex_number(params[1]);
  if (!time) throw ProtocolError("a job's time is missing, or is not up to 16 hex digits");
  Bytes work = read_hex(params[2], "a job's header", xelis::header_bytes);
  work.resize(work.size() + xelis::time_bytes + xelis::nonce_bytes);
  store_integer(std::span(work).subspan(xelis::header_bytes, xelis::time_bytes), *time, ByteOrder::big);
  for (const Hash& part : {payee.extranonce, payee.public_key})
    work.insert(work.end(), part.begin(), part.end());
  return {.algorithm = &algorithm,
          .id = read_id(params[0], "a job's id"),
          .input = std::move(work),
          .target = Target::one_in(difficulty),
          .nonce_space = {.free_bits = algorithm.nonce.bits()},
          .clean = read_clean(params[4])};
}

class XelisStratum final : public StratumDialect {
 public:
  using StratumDialect::StratumDialect;

  std::optional<Json> hashrate_report(double hashes_per_second) override {
    const auto rate = static_cast<std::uint64_t>(hashes_per_second);
    return if_supported(request("mining.hashrate", Json::array().push(rate)), Answer::optional);
  }

 private:
  Json subscription_params() const override {
    return Json::array({pool().agent(), Json::array().push("xel/v3")});
  }

  Json authorization_params() const override {
    return Json::array({login_.wallet, login_.rig, pool().password});
  }

  void handle_subscription(const Json& result) override {
    set_extranonce(result[1], result[2]);
    set_public_key(result[3]);
  }

  // It is no part of the nonce.
  void set_extranonce(const Json& prefix, const Json& /*size*/) override {
    const Bytes bytes = read_hex(prefix, "the extranonce");
    if (bytes.size() > payee_.extranonce.size())
      throw ProtocolError(fmt::format("the extranonce has {} bytes, and 32 is the most", bytes.size()));
    payee_.extranonce = little_words<Hash>(bytes);
  }

  void set_public_key(const Json& key) { payee_.public_key = read_hash(key, "the pool's public key"); }

  Reaction handle_call(std::string_view method, const Json& message) override {
    const Json& params = message["params"];
    if (method == "mining.ping")
      return {.to_send = {Json::object({{"id", message["id"]}, {"method", "mining.pong"}})}};
    if (method == "mining.print") {
      constexpr std::uint64_t debug_level = 3;
      if (whole_number(params[0]) == debug_level) return {};
      return {.pool_message = std::string(params[1].string().value_or(""))};
    }
    if (method == "mining.set_extranonce" && !params[2].string().value_or("").empty())
      set_public_key(params[2]);
    return StratumDialect::handle_call(method, message);
  }

  Job read_job(const Json& params) const override {
    return read_xelis_job(*pool().algorithm, params, payee_, difficulty());
  }

  Json share_request(const Share& share) override {
    return request("mining.submit", Json::array({login_.rig, share.job->id, to_hex(share.nonce_bytes())}));
  }

  XelisLogin login_{pool()};
  XelisPayee payee_;
};

class XelisDemo final : public StratumDemo {
 public:
  using StratumDemo::StratumDemo;

  Job make_job(std::uint64_t number, double hashes_per_share) const override {
    const std::string id = fmt::format("{:x}", number);  // It serves as the time too.
    const Json params = Json::array({id, id, to_hex(random_bytes(sizeof(Hash))), "xel/v3", true});
    Job job = read_xelis_job(algorithm(), params, payee_, hashes_per_share);
    job.pool_data = std::vector{set_difficulty(hashes_per_share), call("mining.notify", params)};
    return job;
  }

 private:
  static Hash random_hash() { return little_words<Hash>(random_bytes(sizeof(Hash))); }

  Json subscription() const override {
    return Json::array({"", to_hex(payee_.extranonce), payee_.extranonce.size(), to_hex(payee_.public_key)});
  }

  XelisPayee payee_{random_hash(), random_hash()};
};

}  // namespace

// A name after an address is the rig's. Other logins may have dots of their own.
XelisLogin::XelisLogin(const PoolSettings& pool) : wallet(pool.user) {
  const std::size_t dot =
      wallet.starts_with("xel:") || wallet.starts_with("xet:") ? wallet.find('.') : wallet.npos;
  if (dot != wallet.npos) {
    rig = wallet.substr(dot + 1);
    wallet.resize(dot);
  }
  if (rig.empty()) rig = rig_name(pool).value_or("");
  if (rig.empty()) rig = "sluice";
}

// Older pools count the versions from zero, and some leave out the "v".
void check_xelis_version(const Json& value) {
  const std::string_view name = value.string().value_or("");
  if (name.empty() || name == "xel/v3" || name == "xel/2" || name == "xel/3") return;
  throw AlgorithmError(
      fmt::format("a job asks for {}, and sluice has only version 3 of XelisHash", value.text()));
}

DialectKind xelis_dialect() {
  return {.key = "xelis",
          .title = "XELIS Stratum",
          .idle_timeout = std::chrono::minutes(5),
          .make = make_dialect<XelisStratum>,
          .make_demo = make_demo<XelisDemo>};
}

}  // namespace sluice
