// Iron Fish Stratum, version 3. It is not JSON-RPC: arguments are in "body", and replies have methods too.
#include <fmt/format.h>

#include <any>
#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "net/protocols/common/fields.h"
#include "net/protocols/table.h"

namespace sluice {
namespace {

constexpr std::uint64_t ironfish_subscribe_id = 1;
constexpr std::size_t header_bytes = 180;
constexpr std::size_t height_position = 32;

// Its own pool drops a miner for an unknown method, so there is no keepalive.
class IronFish final : public Dialect {
 public:
  IronFish(PoolSettings pool, PoolQuirks& /*quirks*/) : pool_(std::move(pool)) {}

  // That pool bans a miner for a suffix to the address, so the rig's name is never appended.
  Json greeting() override {
    Json body = Json::object({{"version", 3}, {"agent", pool_.agent()}, {"publicAddress", pool_.user}});
    if (const auto rig = rig_name(pool_)) body.add("name", *rig);
    return request("mining.subscribe", body.add("extend", Json::array().push("mining.submitted")));
  }

  Reaction receive(const Json& message) override {
    const Json& body = message["body"];
    const auto method = message["method"].string();
    if (!method) return handle_error(message);
    if (method == "mining.subscribed") return handle_subscription(body);
    if (method == "mining.set_target") return handle_target(read_target(body["target"]));
    if (method == "mining.notify") return handle_notify(body);
    if (method == "mining.submitted") return handle_verdict(body);
    if (method == "mining.disconnect") throw_for_disconnect(body);
    if (method != "mining.wait_for_work") return {};
    notified_job_.reset();
    return {.no_work = nonces_.has_value()};
  }

  Submission submission(const Share& share) override {
    const Json body = Json::object({{"miningRequestId", std::any_cast<Json>(share.job->pool_data)},
                                    {"randomness", to_hex(share.nonce_bytes())}});
    return {.message = request("mining.submit", body), .request_id = last_id_};
  }

 private:
  Json request(std::string_view method, const Json& body) {
    return Json::object({{"id", ++last_id_}, {"method", method}, {"body", body}});
  }

  Reaction handle_subscription(const Json& body) {
    const bool is_first = !nonces_;
    nonces_ = read_nonce_prefix(body["xn"]);
    return {.logged_in = is_first, .job = job()};
  }

  // Whether a new target holds for the running job is not known. The harder of the two meets both.
  Reaction handle_target(const Target& target) {
    const std::optional<Target> before = std::exchange(target_, target);
    if (before && target.big_endian() >= before->big_endian()) return {};
    Reaction reaction{.job = job()};
    if (reaction.job && before) reaction.job->clean = false;
    return reaction;
  }

  Reaction handle_notify(const Json& body) {
    Job next{.algorithm = pool_.algorithm,
             .id = read_id(body["miningRequestId"], "a job's id"),
             .input = read_hex(body["header"], "a job's header", header_bytes),
             .pool_data = body["miningRequestId"]};
    next.height = load_integer(ByteView(next.input).subspan(height_position, 4), ByteOrder::little);
    next.input.resize(pool_.algorithm->max_input);
    notified_job_ = std::move(next);
    return {.job = job()};
  }

  // Its three parts may come in any order.
  std::optional<Job> job() const {
    if (!notified_job_ || !target_ || !nonces_) return std::nullopt;
    Job whole = *notified_job_;
    whole.target = *target_;
    whole.nonce_space = *nonces_;
    return whole;
  }

  static Reaction handle_verdict(const Json& body) {
    Verdict verdict = body["result"].boolean() == true
                          ? Verdict{.accepted = true}
                          : rejection_for(std::string(body["message"].string().value_or("")));
    verdict.request_id = whole_number(body["id"]);
    return {.verdict = std::move(verdict)};
  }

  Reaction handle_error(const Json& message) const {
    const auto error = error_of(message);
    if (!error) return {};
    if (!nonces_) check_login(message);
    const auto id = whole_number(message["error"]["id"]);
    if (id <= ironfish_subscribe_id) return {.pool_message = error};
    Verdict verdict = rejection_for(*error);
    verdict.request_id = id;
    return {.verdict = std::move(verdict)};
  }

  [[noreturn]] void throw_for_disconnect(const Json& body) const {
    const std::string words = fmt::format("the pool ends the connection with {}", body.text());
    if (const auto end = body["bannedUntil"].number()) throw BanError(words, Seconds(*end / 1000));
    if (nonces_ || body["reason"].string() == "bad_version") throw ProtocolError(words);
    throw LoginError(words);
  }

  PoolSettings pool_;
  std::uint64_t last_id_ = 0;
  std::optional<NonceSpace> nonces_;  // Set by the login's reply.
  std::optional<Target> target_;
  std::optional<Job> notified_job_;  // The last job, without those two.
};

class IronFishDemo final : public DemoDialect {
 public:
  using DemoDialect::DemoDialect;

  std::string wallet() const override { return std::string(64, 'd'); }

  Job make_job(std::uint64_t number, double hashes_per_share) const override {
    Job job = random_job(number, hashes_per_share);
    job.height = number;
    store_integer(std::span(job.input).subspan(32, 4), number, ByteOrder::little);
    return job;
  }

  std::vector<Json> announce(const Job& job) const override {
    return {message("mining.set_target", {{"target", to_hex(job.target.big_endian())}}),
            message("mining.notify",
                    {{"miningRequestId", job.height}, {"header", to_hex(ByteView(job.input).first(180))}})};
  }

  DemoReaction receive(const Json& request, const Job& current) const override {
    const Json& body = request["body"];
    if (request["method"].string() == "mining.submit") {
      return {.share = SubmittedShare{
                  .request_id = request["id"],
                  .job_id = body["miningRequestId"].text(),
                  .nonce = load_integer(read_hex(body["randomness"], "a nonce", 8), ByteOrder::big)}};
    }
    if (request["method"].string() != "mining.subscribe") throw ProtocolError("unknown method");
    std::vector<Json> messages = announce(current);
    messages.insert(messages.begin(), message("mining.subscribed", {{"clientId", 1}, {"xn", "64da"}}));
    return {.to_send = messages, .logged_in = true};
  }

  Json acceptance(const SubmittedShare& share) const override {
    return message("mining.submitted", {{"id", share.request_id}, {"result", true}});
  }

  Json rejection(const SubmittedShare& share, std::string_view reason) const override {
    return message("mining.submitted", {{"id", share.request_id}, {"result", false}, {"message", reason}});
  }

 private:
  static Json message(std::string_view method, const std::vector<Json::Member>& body) {
    return Json::object({{"id", 0}, {"method", method}, {"body", Json::object(body)}});
  }
};

}  // namespace

DialectKind ironfish_dialect() {
  return plain_dialect<IronFish, IronFishDemo>("ironfish", "Iron Fish Stratum", std::chrono::minutes(15));
}

}  // namespace sluice
