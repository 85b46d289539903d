#include "crypto/algorithm.h"

#include <algorithm>

#include <map>
#include "base/text.h"
#include "crypto/cryptonight/variant.h"
#include "crypto/ethash/algorithms.h"
#include "crypto/lyra2/lyra2.h"
#include "crypto/sha256d/sha256d.h"

namespace sluice {
namespace {

std::vector<Algorithm> rows_of_families(bool are_miniatures) {
  std::vector<Algorithm> rows;
  for (const auto family : {
           lyra2::algorithms,
           cryptonight::algorithms,
           sha256d::algorithms,
           ethash::algorithms,
       }) {
    for (Algorithm& row : family()) {
      if (row.is_miniature == are_miniatures) rows.push_back(std::move(row));
    }
  }
  return rows;
}

}  // namespace

std::size_t NonceField::position(std::size_t input_size) const {
  return static_cast<std::size_t>(offset < 0 ? static_cast<std::ptrdiff_t>(input_size) + offset : offset);
}

bool NonceField::fits(std::size_t input_size) const {
  return size <= input_size && position(input_size) <= input_size - size;
}

std::uint64_t NonceField::read(ByteView input) const {
  return load_integer(input.subspan(position(input.size()), size), order);
}

void NonceField::write(Bytes& input, std::uint64_t nonce) const {
  store_integer(std::span(input).subspan(position(input.size()), size), nonce, order);
}

const std::vector<Algorithm>& algorithms() {
  static const std::vector<Algorithm> table = rows_of_families(false);
  return table;
}

const std::vector<Algorithm>& miniatures() {
  static const std::vector<Algorithm> table = rows_of_families(true);
  return table;
}

const Algorithm* find_algorithm(std::string_view name) {
  const std::string lower = lower_case(name);
  for (const auto* table : {&algorithms(), &miniatures()}) {
    for (const Algorithm& algorithm : *table) {
      if (algorithm.name == lower || std::ranges::count(algorithm.aliases, lower) > 0) return &algorithm;
    }
  }
  return nullptr;
}

const Algorithm* algorithm_of_coin(std::string_view coin) {
  static const std::map<std::string, std::string_view> table{{"mintme", "lyra2v2-webchain"},
                                                             {"webchain", "lyra2v2-webchain"},
                                                             {"ryo", "cn/gpu"},
                                                             {"sumo", "cn/r"},
                                                             {"sumokoin", "cn/r"},
                                                             {"rvn", "kawpow"},
                                                             {"ravencoin", "kawpow"},
                                                             {"raven", "kawpow"},
                                                             {"etc", "etchash"},
                                                             {"btc", "sha256d"},
                                                             {"bitcoin", "sha256d"}};
  const auto row = table.find(lower_case(coin));
  return row == table.end() ? nullptr : find_algorithm(row->second);
}

bool is_randomx(std::string_view name) {
  const std::string lower = lower_case(name);
  return lower == "rx" || lower.starts_with("rx/") || lower.starts_with("random") || lower == "monero" ||
         lower == "xmr";
}

const Algorithm& default_algorithm() {
  return algorithms().front();
}

}  // namespace sluice
