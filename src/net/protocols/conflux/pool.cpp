// Conflux's pools and its node. The subscription is the login.
#include <chrono>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "net/protocols/common/fields.h"
#include "net/protocols/common/stratum.h"
#include "net/protocols/table.h"

namespace sluice {
namespace {

constexpr std::uint64_t conflux_subscribe_id = 1;
constexpr std::size_t conflux_header_bytes = 32;

class Conflux final : public RpcDialect {
 public:
  using RpcDialect::RpcDialect;

  // With no password, the second string is empty.
  Json greeting() override {
    const Json params = Json::array({login_with_rig(pool()), pool().password == "x" ? "" : pool().password});
    return versioned_request("mining.subscribe").add("params", params);
  }

 private:
  Json share_request(const Share& share) override {
    const Json params =
        Json::array({login_with_rig(pool()), share.job->id, "0x" + to_hex(share.nonce_bytes()),
                     "0x" + to_hex(ByteView(share.job->input).first(conflux_header_bytes))});
    return versioned_request("mining.submit").add("params", params);
  }

  Verdict verdict(const Json& reply) const override { return stratum_verdict(reply); }

  Reaction handle(const Json& message) override {
    const auto method = message["method"].string();
    if (method == "mining.notify") {
      job_ = read_job(message);
    } else if (method) {
      return handle_stratum_call(*method, message, pool());
    }
    const bool logs_in =
        !logged_in_ && !method && (error_of(message) || whole_number(message["id"]) == conflux_subscribe_id);
    if (logs_in) check_login(message);
    logged_in_ = logged_in_ || logs_in;
    if (!logged_in_) return {};
    return {
        .logged_in = logs_in, .job = std::exchange(job_, std::nullopt), .pool_message = error_of(message)};
  }

  // NiceHash puts an extranonce beside the parameters.
  Job read_job(const Json& message) const {
    const Json& params = message["params"];
    Job job{.algorithm = pool().algorithm,
            .id = read_id(params[0], "a job's id"),
            .input = read_hex(params[2], "a job's header", conflux_header_bytes),
            .target = read_target(params[3]),
            .height = read_height(params[1], *pool().algorithm),
            .nonce_space = read_nonce_prefix(message["xn"])};
    job.input.resize(job.algorithm->max_input);
    return job;
  }

  bool logged_in_ = false;
  std::optional<Job> job_;  // It waits here for the login.
};

class ConfluxDemo final : public StratumDemo {
 public:
  using StratumDemo::StratumDemo;

  Job make_job(std::uint64_t number, double hashes_per_share) const override {
    Job job = random_job(number, hashes_per_share);
    const Json params =
        Json::array({job.id, std::to_string(number), "0x" + to_hex(ByteView(job.input).first(32)),
                     "0x" + to_hex(job.target.big_endian())});
    job.pool_data = std::vector<Json>{call("mining.notify", params)};
    return job;
  }

  Json acceptance(const SubmittedShare& share) const override {
    return reply(share.request_id, Json::array().push(true));
  }
  Json rejection(const SubmittedShare& share, std::string_view reason) const override {
    return reply(share.request_id, Json::array({false, reason}));
  }

 private:
  std::string_view login_method() const override { return "mining.subscribe"; }
  Json subscription() const override { return true; }
};

}  // namespace

DialectKind conflux_dialect() {
  return plain_dialect<Conflux, ConfluxDemo>("conflux", "Conflux Stratum", std::chrono::minutes(2));
}

}  // namespace sluice
