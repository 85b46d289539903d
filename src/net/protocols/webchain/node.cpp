#include "net/protocols/webchain/node.h"

#include <fmt/format.h>

#include <charconv>

#include "net/protocols/common/fields.h"

namespace sluice {
namespace {

std::string_view digits_of(const Json& value) {
  const std::string_view text = value.string().value_or("");
  return text.starts_with("0x") ? text.substr(2) : text;
}

Hash read_hash(const Json& value, std::string_view what) {
  const std::optional<Hash> hash = hash_from_hex(digits_of(value));
  if (!hash) throw ProtocolError(fmt::format("{} is missing, or is not 64 hex digits", what));
  return *hash;
}

std::optional<std::uint64_t> hex_number(std::string_view digits) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number, 16);
  if (error != std::errc() || end != digits.data() + digits.size()) return std::nullopt;
  return number;
}

class WebchainNode final : public NodeDialect {
 public:
  explicit WebchainNode(const Algorithm& algorithm) : algorithm_(algorithm) {}

  // The node renews its work by itself.
  NodeRequest poll(bool /*renew*/) override { return rpc_request("/", "eth_getWork", Json::array()); }

  NodeReaction receive(const Json& reply) override {
    if (const auto error = error_of(reply)) {
      throw ProtocolError(fmt::format(
          "the node has no work (\"{}\"). It must have finished syncing, have mining on, and have an address "
          "for the reward",
          *error));
    }
    const Json& work = reply["result"];
    Job job{.algorithm = &algorithm_, .id = to_hex(read_hash(work[0], "the work's seal hash"))};
    if (job.id == seal_hash_) return {};
    job.input = read_blob(digits_of(work[1]), algorithm_);
    job.target = Target::from_number(read_hash(work[2], "the work's target"), ByteOrder::big);
    if (job.target == Target()) throw ProtocolError("the work's target is zero, which no hash can meet");
    job.height = hex_number(digits_of(work[3]));
    job.nonce_space = {.free_bits = algorithm_.nonce.bits()};
    seal_hash_ = job.id;
    return {.job = std::move(job)};
  }

  NodeRequest submission(const Share& block) const override {
    return rpc_request("/", "eth_submitWork",
                       Json::array({"0x" + to_hex(block.nonce_bytes()), "0x" + block.job->id,
                                    "0x" + to_hex(block.digest.hash)}));
  }

  Verdict verdict(const Json& reply) const override {
    return verdict_in(reply, "stale, weak or wrong; the node gives no reason");
  }

 private:
  const Algorithm& algorithm_;
  std::string seal_hash_;  // Of the last job.
};

}  // namespace

NodeKind webchain_node() {
  return {.name = "webchain",
          .payee = "the address that is set in the node",
          .poll_interval = Seconds(0.25),  // Blocks are only seconds apart.
          .make = [](const Algorithm& algorithm, const std::string&) -> std::unique_ptr<NodeDialect> {
            return std::make_unique<WebchainNode>(algorithm);
          }};
}

}  // namespace sluice
