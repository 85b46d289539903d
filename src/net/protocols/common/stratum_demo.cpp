#include "net/protocols/common/stratum_demo.h"

#include "net/protocols/common/fields.h"

namespace sluice {

Json StratumDemo::reply(const Json& id, const Json& result, const Json& error) {
  return Json::object({{"id", id}, {"result", result}, {"error", error}});
}

DemoReaction StratumDemo::receive(const Json& request, const Job& current) const {
  const auto method = request["method"].string();
  if (method == "mining.submit") {
    Claim claim = read_claim(request["params"]);
    claim.request_id = request["id"];
    claim.job_id = read_id(request["params"][1], "a share's job");
    return {.claim = claim};
  }
  if (method != "mining.subscribe" && method != login_method()) return {};
  const Json answer = reply(request["id"], method == "mining.subscribe" ? subscription() : true);
  if (method != login_method()) return {.to_send = {answer}};
  std::vector<Json> messages = announce(current);
  messages.insert(messages.begin(), answer);
  return {.to_send = messages, .logged_in = true};
}

Claim StratumDemo::read_claim(const Json& params) const {
  return {.nonce = read_number(params[2], algorithm().nonce.size, ByteOrder::big)};
}

Json StratumDemo::acceptance(const Claim& claim) const {
  return reply(claim.request_id, true);
}

Json StratumDemo::rejection(const Claim& claim, std::string_view reason) const {
  return reply(claim.request_id, nullptr, Json::array({20, reason, nullptr}));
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
