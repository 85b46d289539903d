// Webchain and MintMe pools.
#include <fmt/format.h>

#include <algorithm>

#include "base/errors.h"
#include "net/protocols/common/fields.h"
#include "net/protocols/common/login.h"
#include "net/protocols/table.h"

namespace sluice {
namespace {

constexpr std::string_view webchain_name = "webchain";
constexpr std::size_t max_request_bytes = 1024;  // With the line end. A longer one brings a ban.
constexpr std::size_t max_worker_bytes = 192;

bool is_webchain_address(std::string_view text) {
  return text.size() == 42 && text.starts_with("0x") && from_hex(text.substr(2));
}

std::string_view without_suffix(std::string_view wallet) {
  return wallet.substr(0, wallet.find_first_of(".+/:"));
}

bool is_worker_name(std::string_view name) {
  constexpr std::string_view allowed = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-_.";
  return !name.empty() && name.size() <= max_worker_bytes &&
         name.find_first_not_of(allowed) == std::string_view::npos;
}

// The pool ignores "rigid", so a rig's name serves where no worker is named.
std::string worker_of(const PoolSettings& pool) {
  return pool.worker_id.value_or(pool.rig_id && is_worker_name(*pool.rig_id) ? *pool.rig_id : "0");
}

class Webchain final : public LoginDialect {
 public:
  using LoginDialect::LoginDialect;

  // Every parameter must be a string, or the pool hangs up.
  Json greeting() override {
    Json params = login_params();
    if (pool().rig_id) params.add("rigid", *pool().rig_id);
    return versioned_request("login").add("worker", worker_of(pool())).add("params", params);
  }

  std::optional<Json> keepalive() override { return keepalive_request(); }

 private:
  Json share_request(const Share& share) override {
    Json params = share_params(share);
    if (has_extension("algo")) params.add("algo", share.job->algorithm->aliases.front());
    return versioned_request("submit").add("worker", worker_of(pool())).add("params", params);
  }

  Job read_job(const Json& fields) const override {
    const Algorithm* const named = read_algorithm(fields["algo"], webchain_name);
    return read_blob_job(fields, named ? *named : pool().algorithm ? *pool().algorithm : default_algorithm());
  }
};

void check(const PoolSettings& pool) {
  const auto refuse = [&](const std::string& problem) {
    throw UsageError(fmt::format("pool {}: {}", pool.address.text(), problem));
  };
  const std::string_view address = without_suffix(pool.user);
  if (!is_webchain_address(address) || address.find_first_not_of('0', 2) == std::string_view::npos) {
    refuse(fmt::format(
        "the wallet (-u, or \"user\") must be 0x and 40 hex digits, not all zero, but is \"{}\"", pool.user));
  }
  if (address != pool.user && !pool.algorithm) {
    refuse(
        "the coin is probably missing: add --coin, as in --coin ETC. The default is MintMe, whose pools "
        "take the wallet without a suffix, and the rig's name by --worker-id NAME");
  }
  if (address != pool.user) {
    refuse(fmt::format(
        "Webchain pools refuse a wallet with a suffix, here \"{}\": they take no worker name and no "
        "difficulty there. Give -u {} alone, and name the rig with --worker-id NAME",
        pool.user.substr(address.size()), address));
  }
  if (!is_worker_name(worker_of(pool))) {
    refuse(fmt::format("worker-id must be 1 to {} letters, digits, '-', '_' or '.'", max_worker_bytes));
  }
  if (PoolQuirks quirks; Webchain(pool, quirks).greeting().text().size() >= max_request_bytes) {
    refuse(
        fmt::format("pass, rig-id and worker-id make the login longer than the {} bytes that the pool takes",
                    max_request_bytes));
  }
}

// Random, but with the length, the start and the end of a block header in RLP.
Bytes random_header() {
  constexpr std::size_t shortest = 463;
  constexpr std::size_t longest = 535;
  Bytes header = random_bytes(shortest + random_integer() % (longest - shortest + 1));
  header[0] = 0xf9;
  store_integer(std::span(header).subspan(1, 2), header.size() - 3, ByteOrder::big);
  std::ranges::copy(Bytes{0x88, 0, 0, 0, 0, 0, 0, 0, 0}, header.end() - 9);
  return header;
}

class WebchainNode final : public GetWorkNode {
 public:
  using GetWorkNode::GetWorkNode;

 private:
  Job read_job(const Json& work) const override {
    return {.algorithm = &algorithm(),
            .input = read_blob(work[1], algorithm()),
            .height = hex_number(work[3]),
            .nonce_space = {.free_bits = algorithm().nonce.bits()}};
  }
};

}  // namespace

DialectKind webchain_dialect() {
  return {.key = webchain_name,
          .title = "Webchain",
          .answers_keepalive = true,
          .idle_timeout = std::chrono::minutes(5),
          .fallback_algorithm = &default_algorithm(),
          .recognizes_wallet =
              [](std::string_view wallet) { return is_webchain_address(without_suffix(wallet)); },
          .check = check,
          .make = make_dialect<Webchain>,
          .make_demo = [](const Algorithm& it) -> std::unique_ptr<DemoDialect> {
            return std::make_unique<LoginDemo>(it, "0x12ab12ab12ab12ab12ab12ab12ab12ab12ab12ab",
                                               random_header);
          }};
}

NodeKind webchain_node() {
  return {.payee = GetWorkNode::payee,
          .poll_interval = Seconds(0.25),  // Blocks are only seconds apart.
          .block_time = Seconds(15),
          .make = make_node<WebchainNode>};
}

}  // namespace sluice
