#include "crypto/ethash/algorithms.h"

#include <string_view>

namespace sluice::ethash {
namespace {

Algorithm row(Chain chain, std::string_view name, std::string_view dialect, std::uint64_t bench_height,
              KnownAnswer known_answer) {
  return {.name = name,
          .family = name,
          .dialect = dialect,
          .min_input = 40,
          .max_input = 40,
          .nonce = {.offset = 32, .size = 8, .order = ByteOrder::big},
          .needs_height = true,
          .max_height = max_height(chain),
          .bench_height = bench_height,
          .has_dataset = true,
          .known_answer = known_answer,
          .parameters = Parameters{chain},
          .make_hasher = chain == Chain::ravencoin ? make_kawpow_hasher : make_etchash_hasher};
}

}  // namespace

std::vector<Algorithm> algorithms() {
  std::vector rows{row(Chain::ravencoin, "kawpow", "kawpow", 4'600'000,
                       {"db794467414ebb0b410f4731ebaed6525c053cb98f79cb525e652d7f27cebe271b155ed2e7f02f98",
                        "7f97be15ed1e2091ec037f2dbc0c0deb95a709b45bcd878a3b9d8db5884f2757", 92}),
                   row(Chain::ethereum_classic, "etchash", "etchash", 26'000'000,
                       {"374c0379ef69ea75d8bab88124c1eb1822b583017938bd0bccb1d04deebff9bba8003fb40a8e2a0c",
                        "092396bc6c1491f0b8ad4a149f3820f439dd4de72f3000d805fdae093cfc3838", 5978})};
  rows[0].aliases = {"kawpow/rvn"};
  return rows;
}

std::vector<Algorithm> miniatures() {
  std::vector<Algorithm> rows = algorithms();
  for (Algorithm& it : rows) {
    it.name = it.name == "kawpow" ? "kawpow-mini" : "etchash-mini";
    it.aliases.clear();
    it.known_answer.hash = "";
    it.parameters = Parameters{parameters_of(it).chain, 10};
  }
  return rows;
}

}  // namespace sluice::ethash
