#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <limits>

#include "net/protocols/common/fields.h"
#include "net/protocols/table.h"

namespace sluice {
namespace {

constexpr double wrong_address_code = -4;
constexpr double busy_code = -9;
constexpr double subaddress_code = -12;

// Forks of an old monerod know only these names, and a new one knows them too.
constexpr const char* height_path = "/getheight";
constexpr const char* rpc_path = "/json_rpc";
constexpr const char* template_method = "getblocktemplate";
constexpr const char* submit_method = "submitblock";

// `answer` is the part of the reply that holds the status.
void check_ready(const Json& reply, const Json& answer) {
  const auto code = reply["error"]["code"].number();
  const auto status = answer["status"].string();
  if (code == busy_code || status == "BUSY") {
    throw ProtocolError("the node is busy, most likely still syncing. Mining starts when it has caught up");
  }
  const auto error = error_of(reply);
  if (error && (code == wrong_address_code || code == subaddress_code)) {
    throw ProtocolError(fmt::format(
        "the node refuses the wallet address (\"{}\"). -u must be a main address of the node's coin and "
        "network, with no suffix",
        *error));
  }
  if (error || (status && status != "OK")) {
    throw ProtocolError(fmt::format("the node says \"{}\"", error ? *error : *status));
  }
  if (!status) throw ProtocolError("the reply has no status. Is this a CryptoNote node?");
}

Target read_difficulty(const Json& work) {
  constexpr std::size_t longest_narrow = std::string_view("0xffffffffffffffff").size();
  if (const std::string wide(work["wide_difficulty"].string().value_or("")); wide.size() > longest_narrow) {
    const double difficulty = std::strtod(wide.c_str(), nullptr);
    if (std::isfinite(difficulty) && difficulty >= 0x1p64) return Target::one_in(difficulty);
  }
  const std::uint64_t difficulty = work["difficulty"].unsigned_integer().value_or(0);
  if (difficulty == 0) throw ProtocolError("a block template's difficulty is missing, or is zero");
  return Target::below(std::numeric_limits<std::uint64_t>::max() / difficulty);
}

// After three varints (two versions and the time) and the previous block's id.
std::size_t nonce_position(ByteView header) {
  std::size_t position = 0;
  for (int varints = 0; varints < 3 && position < header.size(); ++position) {
    if (header[position] < 0x80) ++varints;
  }
  return position + Hash().size();
}

// Work on a block of another shape, such as a merge-mined one, would be lost.
void check_shape(ByteView block, const Job& job) {
  const std::size_t position = job.algorithm->nonce.position(job.input.size());
  const ByteView header = ByteView(job.input).first(position + job.algorithm->nonce.size);
  if (nonce_position(header) != position || block.size() < header.size() ||
      !std::ranges::equal(header, block.first(header.size()))) {
    throw ProtocolError(
        fmt::format("sluice cannot mine this node's blocks solo: their nonce is not at byte {}", position));
  }
}

class CryptoNoteNode final : public NodeDialect {
 public:
  using NodeDialect::NodeDialect;

  NodeRequest poll(bool renew) override {
    awaits_template_ = renew;
    return renew ? template_request() : NodeRequest{.path = height_path};
  }

  NodeReaction receive(const Json& reply) override {
    if (awaits_template_) return read_template(reply);
    check_ready(reply, reply);
    // Older nodes give no hash.
    awaits_template_ = reply["hash"].string() && previous_block_
                           ? reply["hash"].string() != previous_block_
                           : reply["height"].unsigned_integer() != height_;
    if (!awaits_template_) return {};
    return {.next = template_request()};
  }

  NodeRequest submission(const Share& share) const override {
    auto block = std::any_cast<Bytes>(share.job->pool_data);
    algorithm().nonce.write(block, share.nonce);
    return rpc_request(rpc_path, submit_method, Json::array({to_hex(block)}));
  }

 private:
  // The extra nonce keeps rigs that share a wallet from repeating each other's work.
  NodeRequest template_request() const {
    return rpc_request(
        rpc_path, template_method,
        Json::object({{"wallet_address", wallet()}, {"extra_nonce", to_hex(random_bytes(8))}}));
  }

  NodeReaction read_template(const Json& reply) {
    const Json& work = reply["result"];
    check_ready(reply, work);
    Job job{.algorithm = &algorithm(), .id = std::to_string(++templates_)};
    job.input = read_blob(work["blockhashing_blob"], algorithm());
    job.target = read_difficulty(work);
    job.height = read_height(work["height"], algorithm());
    job.nonce_space = {.free_bits = algorithm().nonce.bits()};
    Bytes block = read_hex(work["blocktemplate_blob"], "a block template");
    check_shape(block, job);
    job.pool_data = std::move(block);

    height_ = job.height;
    previous_block_ = work["prev_hash"].string();

    NodeReaction reaction{.job = std::move(job), .tip = work["height"].text() + work["prev_hash"].text()};
    // Only a warning, since forks that stayed with CryptoNight may have inherited the member.
    if (templates_ == 1 && !work["seed_hash"].string().value_or("").empty()) {
      reaction.warning = fmt::format(
          "the node's work has a seed_hash, which points to RandomX. sluice does not mine that, and such a "
          "chain refuses every {} block",
          algorithm().name);
    }
    return reaction;
  }

  bool awaits_template_ = false;
  std::uint64_t templates_ = 0;
  std::optional<std::uint64_t> height_;  // Of the last template.
  std::optional<std::string> previous_block_;
};

}  // namespace

NodeKind cryptonote_node() {
  return {.payee = "the wallet address",
          .needs_wallet = true,
          .poll_interval = Seconds(1),
          .block_time = Seconds(120),
          .make = make_node<CryptoNoteNode>};
}

}  // namespace sluice
