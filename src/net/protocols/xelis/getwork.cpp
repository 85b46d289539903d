// Solo mining: the node pushes whole work over a WebSocket, and takes it back with the nonce filled in.
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "base/errors.h"
#include "net/protocols/common/fields.h"
#include "net/protocols/common/node_dialect.h"
#include "net/protocols/xelis/xelis.h"

namespace sluice {
namespace {

constexpr Seconds stall_time{300};  // Blocks are seconds apart.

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
