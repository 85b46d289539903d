#include "crypto/ethash/algorithms.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <string_view>
#include <vector>

#include "crypto/dataset/light_cache.h"
#include "crypto/words.h"

namespace sluice::ethash {
namespace {

class EthashHasher final : public DagHasher {
 public:
  explicit EthashHasher(const Algorithm& algorithm) : parameters_(parameters_of(algorithm)) {}

  Digest hash(ByteView input, std::uint64_t height) override {
    const LightCache& cache = cache_of(parameters_.epochs.at(height));
    std::array<std::uint8_t, 40> message{};
    std::ranges::copy(input.first<32>(), message.begin());
    std::ranges::reverse_copy(input.subspan<32, 8>(), message.begin() + 32);
    const Node seed = keccak512(message);

    std::array<std::uint32_t, 32> x{};
    for (std::size_t i = 0; i < x.size(); ++i) x[i] = seed[i % 16];
    for (std::uint32_t step = 0; step < 64; ++step) {
      const std::uint32_t page = fnv(step ^ seed[0], x[step % 32]) % (cache.epoch().dag_nodes / 2);
      const std::vector<Node> nodes = cache.dag_nodes(2 * page, 2);
      for (std::size_t i = 0; i < x.size(); ++i) x[i] = fnv(x[i], nodes[i / 16][i % 16]);
    }

    std::array<std::uint32_t, 8> mix{};
    std::array<std::uint32_t, 24> ending{};
    for (std::size_t i = 0; i < mix.size(); ++i)
      mix[i] = fnv(fnv(fnv(x[4 * i], x[4 * i + 1]), x[4 * i + 2]), x[4 * i + 3]);
    std::ranges::copy(mix, std::ranges::copy(seed, ending.begin()).out);
    return {keccak256(bytes_in(ending)), std::bit_cast<Hash>(mix)};
  }

 private:
  const Parameters& parameters_;
};

struct FamilyMember {
  std::string_view name;
  std::string_view miniature;
  std::vector<std::string_view> aliases;
  std::string_view dialect;
  std::uint64_t bench_height;
  Parameters parameters;
  KnownAnswer known_answer;
};

constexpr std::string_view counting =
    "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f0123456789abcdef";
// Its first letter really is lower case.
constexpr Padding ravencoin = Padding::of_letters("rAVENCOINKAWPOW");

// clang-format off
std::vector<FamilyMember> family_members() {
  return {
      {"kawpow", "kawpow-mini", {"kawpow/rvn"}, "kawpow", 4'600'000,
       {{.blocks = 7500, .parents = 512}, ProgPowRule{.padding = ravencoin}},
       {"db794467414ebb0b410f4731ebaed6525c053cb98f79cb525e652d7f27cebe271b155ed2e7f02f98",
        "7f97be15ed1e2091ec037f2dbc0c0deb95a709b45bcd878a3b9d8db5884f2757", 92}},
      {"etchash", "etchash-mini", {}, "ethash", 26'000'000,
       {{.fork = {.height = 11'700'000, .stretch = 2}}},
       {"374c0379ef69ea75d8bab88124c1eb1822b583017938bd0bccb1d04deebff9bba8003fb40a8e2a0c",
        "092396bc6c1491f0b8ad4a149f3820f439dd4de72f3000d805fdae093cfc3838", 5978}},
      {"ethash", "ethash-mini", {"daggerhashimoto", "eth"}, "ethash", 25'740'000,
       {},
       {counting, "137f90752cf94231bf8671e6faa0e9ba00f0a74dc2ceb0505b03bc793083ede2", 300}},
      {"progpowz", "progpowz-mini", {"progpow_zano", "progpow-z"}, "zano", 4'011'000,
       {{}, ProgPowRule{.period = 50, .look_ups = 12, .maths = 20, .operation_shift = 9, .is_zano = true}},
       {counting, "48ca6d3d43a76c89f5081d62601d165de335f3ddb6de8fa2322948e74077395e", 300}},
      {"firopow", "firopow-mini", {}, "firo", 1'437'000,
       {{.blocks = 1300, .parents = 512, .first_rows = 3 << 22, .fork = {.height = 1'205'100, .frozen_at = 650}},
        ProgPowRule{.period = 1, .padding = {{1, 0, 0, 0, 0, 0, 0, 0, 0x80008081}, {0, 1, 0, 0, 0, 0, 0, 0, 0x80008081}}}},
       {counting, "fe264b5dddeacdf4abebc09fac081f8496c82851fefb796f92de819aa95af108", 300}},
      {"evrprogpow", "evrprogpow-mini", {}, "kawpow", 2'175'000,
       {{.blocks = 12'000, .parents = 512, .first_rows = 3 << 23},
        ProgPowRule{.padding = Padding::of_letters("EVRMORE-PROGPOW")}},
       {counting, "dbdecb971aaa353989d5f01f0f3f7bc030c1193d237adfad9da75be584752eb7", 300}},
      {"meowpow", "meowpow-mini", {}, "kawpow", 2'232'000,
       {{.blocks = 7500, .parents = 512, .epochs = 1024, .fork = {.height = 825'000, .growth = 4}},
        ProgPowRule{.period = 6, .registers = 16, .look_ups = 6, .maths = 9,
                    .padding = Padding::of_letters("MEOWCOINMEOWPOW")}},
       {counting, "3927ad6e69f9bf77efa4b7755738c515be9d46c06723ed6232cd0a413f47a8e4", 300}},
      {"meraki", "meraki-mini", {"progpow-telestai", "progpow_telestai"}, "kawpow", 1'255'000,
       {{.blocks = 27'500, .parents = 512}, ProgPowRule{.look_ups = 12, .maths = 5, .rounds = 32, .padding = ravencoin}},
       {counting, "afaf623776ecd82d4cd55bb5f5ae4ee62a819c5510e12920d72539ccb91ac6d5", 300}}};
}
// clang-format on

Algorithm row_of(const FamilyMember& member) {
  return {
      .name = member.name,
      .aliases = member.aliases,
      .family = "ethash",
      .dialect = member.dialect,
      .min_input = 40,
      .max_input = 40,
      .nonce = {.offset = 32, .size = 8, .order = ByteOrder::big},
      .needs_height = true,
      .max_height = member.parameters.epochs.max_height(),
      .bench_height = member.bench_height,
      .dag_memory = [](const Algorithm& it,
                       std::uint64_t height) { return parameters_of(it).epochs.at(height).device_bytes(); },
      .known_answer = member.known_answer,
      .parameters = member.parameters,
      .make_hasher = member.parameters.progpow ? make_progpow_hasher : hasher_of_type<EthashHasher>,
      // ProgPoW keeps the arithmetic busy by design.
      .partner = member.parameters.progpow ? "" : "quantus"};
}

}  // namespace

std::uint64_t Parameters::end_of_program(std::uint64_t height) const {
  const std::uint64_t end = epochs.end_of(height);
  return progpow ? std::min(end, (height / progpow->period + 1) * progpow->period) : end;
}

std::vector<Algorithm> algorithms() {
  std::vector<Algorithm> rows;
  for (FamilyMember& member : family_members()) {
    rows.push_back(row_of(member));
    member.name = member.miniature;
    member.aliases.clear();
    member.known_answer.hash = "";
    member.parameters.epochs.shrink = 10;
    rows.emplace_back(row_of(member)).is_miniature = true;
  }
  return rows;
}

}  // namespace sluice::ethash
