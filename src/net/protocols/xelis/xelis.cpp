// XELIS's pools, and its node.
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/errors.h"
#include "crypto/words.h"
#include "crypto/xelis/xelis.h"
#include "net/protocols/common/fields.h"
#include "net/protocols/common/stratum.h"
#include "net/protocols/table.h"

namespace sluice {
namespace {

// Pools and the node want the rig's name apart from the wallet, and never empty.
struct XelisLogin {
  // A name after an address is the rig's. Other logins may have dots of their own.
  explicit XelisLogin(const PoolSettings& pool) : wallet(pool.user) {
    const std::size_t dot =
        wallet.starts_with("xel:") || wallet.starts_with("xet:") ? wallet.find('.') : wallet.npos;
    if (dot != wallet.npos) {
      rig = wallet.substr(dot + 1);
      wallet.resize(dot);
    }
    if (rig.empty()) rig = rig_name(pool).value_or("");
    if (rig.empty()) rig = "sluice";
  }

  std::string wallet;
  std::string rig;
};

// Throws AlgorithmError for another version. Older pools count from zero, and some leave out the "v".
void check_xelis_version(const Json& value) {
  const std::string_view name = value.string().value_or("");
  if (name.empty() || name == "xel/v3" || name == "xel/2" || name == "xel/3") return;
  throw AlgorithmError(
      fmt::format("a job asks for {}, and sluice has only version 3 of XelisHash", value.text()));
}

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

constexpr Seconds stall_time{300};  // Blocks are seconds apart.

// Solo mining: the node pushes whole work over a WebSocket, and takes it back with the nonce filled in.
class XelisGetWork final : public Dialect {
 public:
  XelisGetWork(const PoolSettings& node, PoolQuirks& /*quirks*/) : algorithm_(*node.algorithm) {}

  Json greeting() override { return {}; }

  Reaction receive(const Json& message) override {
    if (message.string() == "block_accepted") return {.verdict = Verdict{.accepted = true}};
    if (const auto reason = message["block_rejected"].string())
      return {.verdict = rejection_for(std::string(*reason))};
    if (message["new_job"].is_null()) return {};
    return {.logged_in = !std::exchange(has_had_job_, true),
            .job = read_job(message["new_job"]),
            .poll_in = stall_time};
  }

  // Every job puts this call off, so it comes only when the node has stopped giving work.
  Reaction poll() override { return {.is_stalled = true, .warning = stalled_node_warning(stall_time)}; }

  Submission submission(const Share& block) override {
    return {Json::object({{"miner_work", to_hex(block.input())}}), ++last_id_};
  }

 private:
  Job read_job(const Json& given) {
    check_xelis_version(given["algorithm"]);
    const Bytes work = read_hex(given["miner_work"], "a job's work", algorithm_.min_input);
    const std::uint64_t difficulty = whole_number(given["difficulty"]).value_or(0);
    if (difficulty == 0)
      throw ProtocolError("a job's difficulty is missing, or is not a whole number from 1 up");
    const std::optional<std::uint64_t> height = whole_number(given["height"]);
    return {.algorithm = &algorithm_,
            .id = to_hex(ByteView(work).first(4)),
            .input = work,
            .target = Target::one_in(static_cast<double>(difficulty)),
            .height = height,
            .nonce_space = {.free_bits = algorithm_.nonce.bits()},
            // Within a height, a job only adds transactions. The chain also takes in a block that is a little
            // late.
            .clean = !height || std::exchange(height_, height) != height,
            .grace = 2};
  }

  const Algorithm& algorithm_;
  bool has_had_job_ = false;
  std::optional<std::uint64_t> height_;
  RequestId last_id_ = 0;
};

// Both parts go into a path as they are.
void check_getwork_login(const PoolSettings& node) {
  const auto is_plain = [](std::string_view text, std::string_view marks) {
    return std::ranges::all_of(text, [&](char it) {
      return std::isalnum(static_cast<unsigned char>(it)) != 0 || marks.find(it) != marks.npos;
    });
  };
  const auto error = [&](std::string_view problem) {
    return UsageError(fmt::format("node {}: {}", node.address.text(), problem));
  };
  const XelisLogin login(node);
  if (login.wallet.empty() || !is_plain(login.wallet, ":"))
    throw error("give the address that gets the reward with -u, or as \"user\"");
  if (login.rig.size() > 32 || !is_plain(login.rig, "-_."))
    throw error("the rig's name can have up to 32 letters, digits, dots, hyphens and underscores");
}

}  // namespace

DialectKind xelis_dialect() {
  return plain_dialect<XelisStratum, XelisDemo>("xelis", "XELIS Stratum", std::chrono::minutes(5));
}

DialectKind xelis_getwork_dialect() {
  return {.key = "xelis-getwork",
          .title = "XELIS getwork",
          .websocket_path =
              [](const PoolSettings& node) {
                const XelisLogin login(node);
                return fmt::format("/getwork/{}/{}", login.wallet, login.rig);
              },
          .is_for_nodes = true,
          .idle_timeout = Seconds{60},  // It pings every 5.
          .check = check_getwork_login,
          .make = make_dialect<XelisGetWork>};
}

}  // namespace sluice
