#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/text.h"
#include "net/protocols/common/fields.h"
#include "net/protocols/common/rpc.h"
#include "net/protocols/ethash/jobs.h"
#include "net/protocols/table.h"

namespace sluice {
namespace {

constexpr std::uint64_t eth_login_id = 1;
constexpr Seconds poll_interval{2};
constexpr Seconds poll_retry{10};
constexpr Seconds push_timeout{60};
// Miningcore makes a new header for each request, and forgets all but the last few.
constexpr unsigned max_skipped_headers = 2;

bool is_plain_word(std::string_view text) {
  return !text.empty() &&
         lower_case(text).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") == std::string::npos;
}

class EthProxy : public RpcDialect {
 public:
  // Its pools want a bare address, so "0xWALLET.rig1" is taken apart. Any other login goes as it is.
  EthProxy(const PoolSettings& pool, PoolQuirks& quirks)
      : RpcDialect(pool, quirks), wallet_(pool.user), worker_(rig_name(pool)) {
    const auto parts = split(pool.user, '.');
    if (parts.size() == 2 && parts[0].starts_with("0x") && is_plain_word(parts[0]) &&
        is_plain_word(parts[1]) && !is_second_wallet(parts[1])) {
      wallet_ = parts[0];
      worker_ = parts[1];
    }
  }

  Json greeting() override {
    Json params = Json::array().push(wallet_);
    if (const auto word = password()) params.push(*word);
    return signed_request("eth_submitLogin", params);
  }

  Reaction poll() override {
    if (quirks().only_pushes_work) return {};
    Json message = request("eth_getWork", Json::array());
    awaited_poll_ = message["id"].unsigned_integer();
    return {.to_send = {std::move(message)}, .poll_in = poll_retry};
  }

  std::optional<Json> keepalive() override {
    const std::vector<Json> requests = poll().to_send;
    return requests.empty() ? std::nullopt : std::optional(requests.front());
  }

  std::optional<Json> hashrate_report(double hashes_per_second) override {
    return if_supported(signed_request("eth_submitHashrate", hashrate_params(hashes_per_second, pool())),
                        Answer::required);
  }

 private:
  virtual std::optional<std::string> password() const {
    return pool().password == "x" ? std::nullopt : std::optional(pool().password);
  }
  // Pools pay for the last three heights.
  virtual unsigned grace() const { return 2; }

  // A list is work, whatever its id.
  bool is_reply(const Json& message) const override {
    return message["method"].is_null() && !message["result"].is_array();
  }

  Json share_request(const Share& share) override {
    return signed_request("eth_submitWork", Json::array(nonce_header_and_mix(share)));
  }

  Json signed_request(std::string_view method, const Json& params) {
    Json message = request(method, params);
    if (worker_) message.add("worker", *worker_);
    return message;
  }

  Reaction handle(const Json& message) override {
    if (message["method"].string() == "mining.notify") return handle_work(message["params"]);
    if (!message["method"].is_null()) return {};
    if (message["result"].is_array()) return handle_work(message["result"]);

    const auto error = error_of(message);
    if (awaited_poll_ && whole_number(message["id"]) == awaited_poll_ && is_unknown_method(message))
      quirks().only_pushes_work = true;
    if (logged_in_) return {.pool_message = error};
    if (!error && whole_number(message["id"]) != eth_login_id) return {};
    check_login(message);
    logged_in_ = true;
    Reaction reaction = poll();
    reaction.logged_in = true;
    reaction.job = std::exchange(early_job_, std::nullopt);
    return reaction;
  }

  Reaction handle_work(const Json& work) {
    const bool was_asked_for = std::exchange(awaited_poll_, std::nullopt).has_value();
    if (work.items().empty()) {
      last_job_.reset();
      return logged_in_ ? Reaction{.no_work = true, .poll_in = poll_interval} : Reaction{};
    }

    // In a notice, a job's id may come first.
    const std::size_t at = !is_seed(work[1]) && is_seed(work[2]) ? 1 : 0;
    Job job = read_ethash_job(*pool().algorithm, work[at], work[at + 1], work[at + 3]);
    job.id = to_hex(ByteView(job.input).first(32));
    job.target = read_target(work[at + 2]);
    job.grace = grace();
    if (!logged_in_) {
      early_job_ = std::move(job);
      return {};
    }

    const bool has_height =
        hex_number(work[at + 3]) == job.height || whole_number(work[at + 3]) == job.height;
    const bool is_new = last_job_ && last_job_->id != job.id;
    const bool is_renewal = is_new && has_height && last_job_->height == job.height;
    // The way in which the last new block came is the way to expect the next.
    std::optional<bool>& pushes = quirks().pushes_work;
    if (is_new && !is_renewal) pushes = !was_asked_for;
    Reaction reaction{.poll_in = pushes.value_or(false)  ? push_timeout
                                 : is_renewal && !pushes ? poll_retry
                                                         : poll_interval,
                      .warning = seed_warning(job, work[at + 1], quirks())};
    if (is_renewal && was_asked_for && job.target == last_job_->target) {
      if (++skipped_headers_ <= max_skipped_headers) return reaction;
      job.clean = false;
    }
    skipped_headers_ = 0;
    reaction.job = last_job_ = std::move(job);
    return reaction;
  }

  std::string wallet_;
  std::optional<std::string> worker_;
  bool logged_in_ = false;
  std::optional<std::uint64_t> awaited_poll_;  // Its id.
  std::optional<Job> early_job_;
  std::optional<Job> last_job_;
  unsigned skipped_headers_ = 0;
};

class Zano final : public EthProxy {
 public:
  using EthProxy::EthProxy;

 private:
  // Miningcore refuses a login without one.
  std::optional<std::string> password() const override {
    return pool().password.empty() ? "x" : pool().password;
  }
  unsigned grace() const override { return 1; }
};

class EthProxyDemo final : public StratumDemo {
 public:
  using StratumDemo::StratumDemo;

  Job make_job(std::uint64_t number, double hashes_per_share) const override {
    EthashDemoJob it(algorithm(), number, Target::one_in(hashes_per_share));
    it.job.id = "0x" + it.header;
    it.job.pool_data = std::vector{
        reply(0, Json::array({it.job.id, "0x" + it.seed, "0x" + it.target, fmt::format("{:#x}", number)}))};
    return it.job;
  }

  DemoReaction receive(const Json& request, const Job& current) const override {
    const auto method = request["method"].string();
    if (method == "eth_getWork") return {.to_send = announce(current)};
    if (method != "eth_submitWork")
      return {.to_send = {reply(request["id"], true)}, .logged_in = method == "eth_submitLogin"};
    SubmittedShare share = read_share(request["params"]);
    share.request_id = request["id"];
    return {.share = share};
  }

 private:
  SubmittedShare read_share(const Json& params) const override {
    return {.job_id = std::string(params[1].string().value_or("")),
            .nonce = read_number(params[0], 8, ByteOrder::big),
            .mix = read_hash(params[2], "a share's mix")};
  }
};

}  // namespace

DialectKind eth_proxy_dialect() {
  return plain_dialect<EthProxy, EthProxyDemo>("eth-proxy", "eth-proxy", std::chrono::minutes(5));
}

DialectKind zano_dialect() {
  return plain_dialect<Zano, EthProxyDemo>("zano", "Zano", std::chrono::minutes(15));
}

}  // namespace sluice
