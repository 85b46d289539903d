#include "crypto/algorithm.h"

#include <algorithm>
#include <deque>

#include "base/text.h"
#include "crypto/autolykos2/autolykos2.h"
#include "crypto/cryptonight/variant.h"
#include "crypto/ethash/algorithms.h"
#include "crypto/fishhash/fishhash.h"
#include "crypto/lyra2/lyra2.h"
#include "crypto/octopus/octopus.h"
#include "crypto/quantus/quantus.h"
#include "crypto/sha256d/sha256d.h"
#include "crypto/xelis/xelis.h"

namespace sluice {
namespace {

std::vector<Algorithm> rows_of_families(bool are_miniatures) {
  std::vector<Algorithm> rows;
  for (const auto family : {
           lyra2::algorithms,
           cryptonight::algorithms,
           sha256d::algorithms,
           ethash::algorithms,
           autolykos2::algorithms,
           xelis::algorithms,
           quantus::algorithms,
           fishhash::algorithms,
           octopus::algorithms,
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
  if (reader) return reader(input);
  return load_integer(input.subspan(position(input.size()), size), order);
}

void NonceField::write(Bytes& input, std::uint64_t nonce) const {
  if (writer) return writer(input, nonce);
  store_integer(std::span(input).subspan(position(input.size()), size), nonce, order);
}

std::string Algorithm::text_of(const Digest& digest) const {
  return to_hex(digest.hash) + (digest.mix ? (has_long_hash ? "" : " ") + to_hex(*digest.mix) : "");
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
  const auto is_it = [lower = lower_case(name)](std::string_view known) {
    const auto hyphenated = [](char letter) { return letter == '_' ? '-' : letter; };
    return std::ranges::equal(lower, known, {}, hyphenated, hyphenated);
  };
  for (const auto* table : {&algorithms(), &miniatures()}) {
    for (const Algorithm& algorithm : *table) {
      if (is_it(algorithm.name) || std::ranges::any_of(algorithm.aliases, is_it)) return &algorithm;
    }
  }
  return nullptr;
}

const std::vector<Algorithm>& pairs() {
  struct Table {
    std::deque<std::string> names;  // That the rows point into.
    std::vector<Algorithm> rows;
  };
  static const Table table = [] {
    Table made;
    for (const auto* rows : {&algorithms(), &miniatures()}) {
      for (const Algorithm& main : *rows) {
        if (main.partner.empty()) continue;
        Algorithm& pair = made.rows.emplace_back(main);
        pair.main = &main;
        pair.dual = find_algorithm(main.partner);
        pair.name = made.names.emplace_back(std::string(main.name) + '+' + std::string(main.partner));
        pair.aliases.clear();
      }
    }
    return made;
  }();
  return table.rows;
}

const Algorithm* find_pair(const Algorithm* main, const Algorithm* dual) {
  const auto pair =
      std::ranges::find_if(pairs(), [&](const Algorithm& it) { return it.main == main && it.dual == dual; });
  return pair == pairs().end() ? nullptr : &*pair;
}

const Algorithm* find_pair(std::string_view name) {
  const std::size_t plus = name.find('+');
  if (plus == std::string_view::npos) return nullptr;
  const Algorithm *const one = find_algorithm(name.substr(0, plus)), *const other = find_algorithm(
                                                                         name.substr(plus + 1));
  const Algorithm* const pair = find_pair(one, other);
  return pair ? pair : find_pair(other, one);
}

SeriesMember series_member(const Algorithm* named, const std::optional<std::string>& variant) {
  const std::string_view name = named ? named->name : variant ? "cn" : "";
  if (!name.starts_with("cn")) return {};
  const bool follows_block_version = !variant && (name == "cn/0" || name == "cn/1");
  if (!variant && !follows_block_version && name != "cn-lite/0") return {};
  return {std::string(name.substr(0, name.find('/'))) + '/' + variant.value_or("1"), follows_block_version};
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
