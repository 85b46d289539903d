// Karlsen's pools and its bridge to a node, which speak Kaspa's Stratum.
#include <chrono>
#include <span>
#include <vector>

#include "net/protocols/common/fields.h"
#include "net/protocols/common/stratum.h"
#include "net/protocols/table.h"

namespace sluice {
namespace {

constexpr double karlsen_hashes_per_difficulty = 0x1p32;
constexpr std::size_t header_words = 5;

// Four numbers and the time, or all five in hex.
Bytes read_header(const Json& params) {
  if (params[1].string()) return read_hex(params[1], "a job's header", 8 * header_words);
  Bytes header(8 * header_words);
  for (std::size_t word = 0; word < header_words; ++word) {
    const auto number = whole_number(word + 1 < header_words ? params[1][word] : params[2]);
    if (!number) throw ProtocolError("a job's header is not four whole numbers and a time");
    store_integer(std::span(header).subspan(8 * word, 8), *number, ByteOrder::little);
  }
  return header;
}

class Karlsen final : public StratumDialect {
 public:
  using StratumDialect::StratumDialect;

 private:
  Json subscription_params() const override { return Json::array({pool().agent(), "EthereumStratum/1.0.0"}); }
  // The second place holds a protocol's name at most pools, and the extranonce at some.
  void handle_subscription(const Json& result) override {
    if (hex_number(result[1])) StratumDialect::handle_subscription(result);
  }

  // Some pools answer the subscription only with this call, under the request's id.
  Reaction handle_call(std::string_view method, const Json& message) override {
    Reaction reaction = StratumDialect::handle_call(method, message);
    return method.ends_with("set_extranonce") && whole_number(message["id"]) == 1U ? authorize() : reaction;
  }

  // Jobs come every second, and the chain takes in blocks that are a little late.
  Job read_job(const Json& params) const override {
    Job job{.algorithm = pool().algorithm,
            .id = read_id(params[0], "a job's id"),
            .input = read_header(params),
            .target = Target::one_in(difficulty() * karlsen_hashes_per_difficulty),
            .hashes_per_difficulty = karlsen_hashes_per_difficulty,
            .nonce_space = nonces(),
            .grace = 2};
    job.input.resize(job.algorithm->max_input);
    return job;
  }

  Json share_request(const Share& share) override {
    return request("mining.submit",
                   Json::array({login(), share.job->id, "0x" + to_hex(share.nonce_bytes())}));
  }
};

class KarlsenDemo final : public StratumDemo {
 public:
  using StratumDemo::StratumDemo;

  Job make_job(std::uint64_t number, double hashes_per_share) const override {
    Job job = random_job(number, hashes_per_share);
    const auto word = [&](std::size_t index) {
      return load_integer(ByteView(job.input).subspan(8 * index, 8), ByteOrder::little);
    };
    job.pool_data =
        std::vector{call("set_extranonce", Json::array({"56e0", 6})),
                    set_difficulty(hashes_per_share / karlsen_hashes_per_difficulty),
                    call("mining.notify",
                         Json::array({job.id, Json::array({word(0), word(1), word(2), word(3)}), word(4)}))};
    return job;
  }

 private:
  Json subscription() const override { return Json::array({true, "EthereumStratum/1.0.0"}); }
};

}  // namespace

DialectKind karlsen_dialect() {
  return plain_dialect<Karlsen, KarlsenDemo>("karlsen", "Karlsen Stratum", std::chrono::minutes(2));
}

}  // namespace sluice
