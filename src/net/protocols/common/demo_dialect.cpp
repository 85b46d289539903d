#include "net/protocols/common/demo_dialect.h"

#include <fmt/format.h>

#include <algorithm>

#include "net/protocols/common/fields.h"

namespace sluice {
namespace {

Json reply(const Json& id, const Json& result) {
  return Json::object({{"id", id}, {"jsonrpc", "2.0"}, {"result", result}});
}

}  // namespace

Job LoginDemo::make_job(std::uint64_t number, double hashes_per_share) const {
  const auto difficulty = static_cast<std::uint64_t>(std::max(1.0, std::min(hashes_per_share, 0x1p63)));
  return {.algorithm = &algorithm(),
          .id = fmt::format("demo-{}", number),
          .input = random_blob_(),
          .target = Target::below(UINT64_MAX / difficulty),
          .height = algorithm().needs_height ? std::optional(number) : std::nullopt};
}

std::vector<Json> LoginDemo::announce(const Job& job) const {
  return {Json::object({{"jsonrpc", "2.0"}, {"method", "job"}, {"params", job_fields(job)}})};
}

DemoReaction LoginDemo::receive(const Json& request, const Job& current) const {
  const auto method = request["method"].string();
  if (method == "submit") {
    SubmittedShare share = read_share(request["params"]);
    share.request_id = request["id"];
    return {.share = share};
  }
  if (method == "keepalived") return {.to_send = {reply(request["id"], true)}};
  if (method != "login") throw ProtocolError("unknown method");
  const Json result = Json::object({{"id", "0"}, {"job", job_fields(current)}, {"status", "OK"}});
  return {.to_send = {reply(request["id"], result)}, .logged_in = true};
}

Json LoginDemo::acceptance(const SubmittedShare& share) const {
  return reply(share.request_id, Json::object({{"id", ""}, {"job", nullptr}, {"status", "OK"}}));
}

Json LoginDemo::rejection(const SubmittedShare& share, std::string_view reason) const {
  return reply(share.request_id, nullptr).add("error", Json::object({{"code", -1}, {"message", reason}}));
}

Json LoginDemo::job_fields(const Job& job) const {
  Bytes target(8);
  store_integer(target, job.target.top_bits() + 1, ByteOrder::little);
  Json fields = Json::object({{"algo", job.algorithm->name},
                              {"blob", to_hex(job.input)},
                              {"job_id", job.id},
                              {"target", to_hex(target)}});
  if (job.height) fields.add("height", *job.height);
  return fields;
}

SubmittedShare LoginDemo::read_share(const Json& params) const {
  const auto text = [&](std::string_view key) { return params[key].string().value_or(""); };
  const Bytes nonce = from_hex(text("nonce")).value_or(Bytes());
  const std::optional<Hash> hash = hash_from_hex(text("result"));
  if (nonce.size() != algorithm().nonce.size || !hash) throw ProtocolError("malformed share");
  return {.job_id = std::string(text("job_id")),
          .nonce = load_integer(nonce, algorithm().nonce.order),
          .hash = hash};
}

Json StratumDemo::reply(const Json& id, const Json& result, const Json& error) {
  return Json::object({{"id", id}, {"result", result}, {"error", error}});
}

DemoReaction StratumDemo::receive(const Json& request, const Job& current) const {
  const auto method = request["method"].string();
  if (method == "mining.submit") {
    SubmittedShare share = read_share(request["params"]);
    share.request_id = request["id"];
    share.job_id = read_id(request["params"][1], "a share's job");
    return {.share = share};
  }
  if (method != "mining.subscribe" && method != login_method()) return {};
  const Json answer = reply(request["id"], method == "mining.subscribe" ? subscription() : true);
  if (method != login_method()) return {.to_send = {answer}};
  std::vector<Json> messages = announce(current);
  messages.insert(messages.begin(), answer);
  return {.to_send = messages, .logged_in = true};
}

SubmittedShare StratumDemo::read_share(const Json& params) const {
  return {.nonce = read_number(params[2], algorithm().nonce.size, ByteOrder::big)};
}

Json StratumDemo::acceptance(const SubmittedShare& share) const {
  return reply(share.request_id, true);
}

Json StratumDemo::rejection(const SubmittedShare& share, std::string_view reason) const {
  return reply(share.request_id, nullptr, Json::array({20, reason, nullptr}));
}

Json StratumDemo::call(std::string_view method, const Json& params) {
  return Json::object({{"id", nullptr}, {"method", method}, {"params", params}});
}

Json StratumDemo::set_difficulty(double difficulty) {
  return call("mining.set_difficulty", Json::array().push(difficulty));
}

std::uint64_t StratumDemo::read_number(const Json& value, std::size_t bytes, ByteOrder order) {
  return load_integer(read_hex(value, "a share's number", bytes), order);
}

}  // namespace sluice
