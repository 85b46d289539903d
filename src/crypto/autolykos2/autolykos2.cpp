#include "crypto/autolykos2/autolykos2.h"

#include <algorithm>
#include <array>
#include <span>

#include "crypto/blake2b.h"

namespace sluice::autolykos2 {
namespace {

void add_to(Hash& sum, const Hash& number) {
  unsigned carry = 0;
  for (std::size_t i = sum.size(); i-- > 0; carry >>= 8) {
    carry += sum[i] + number[i];
    sum[i] = static_cast<std::uint8_t>(carry);
  }
}

// It needs no table: it makes the 33 rows that it meets.
class AutolykosHasher final : public Hasher {
 public:
  explicit AutolykosHasher(const Algorithm& algorithm) : algorithm_(algorithm) {}

  Digest hash(ByteView input, std::uint64_t height) override {
    const std::uint32_t rows = rows_at(algorithm_, height);
    const auto row_chosen_by = [&](ByteView number) {
      return row(static_cast<std::uint32_t>(load_integer(number, ByteOrder::big) % rows), height);
    };
    const Hash first = blake2b::hash(input), first_row = row_chosen_by(ByteView(first).last(8));
    Bytes joined(first_row.begin() + 1, first_row.end());
    joined.insert(joined.end(), input.begin(), input.end());
    Hash seed = blake2b::hash(joined), sum{};
    for (std::size_t turn = 0; turn < seed.size(); ++turn) {
      add_to(sum, row_chosen_by(ByteView(seed).first(4)));
      std::ranges::rotate(seed, seed.begin() + 1);
    }
    return {.hash = blake2b::hash(sum)};
  }

 private:
  const Algorithm& algorithm_;
};

}  // namespace

std::uint32_t rows_at(const Algorithm& algorithm, std::uint64_t height) {
  constexpr std::uint64_t first_step = 614'400, last_step = 4'198'400;
  std::uint32_t rows = 1U << 26;
  for (std::uint64_t step = first_step; step <= std::min(height, last_step); step += blocks_in_step)
    rows = rows / 100 * 105;
  return algorithm.is_miniature ? rows >> 14 : rows;
}

Hash row(std::uint32_t index, std::uint64_t height) {
  std::array<std::uint8_t, std::size_t{8} * 1025> message{};
  store_integer(std::span(message).first(8), std::uint64_t{index} << 32 | height, ByteOrder::big);
  for (std::size_t number = 0; number < 1024; ++number)
    store_integer(std::span(message).subspan(8 * (number + 1), 8), number, ByteOrder::big);
  Hash hash = blake2b::hash(message);
  hash[0] = 0;
  return hash;
}

std::vector<Algorithm> algorithms() {
  const Algorithm real{
      .name = "autolykos2",
      .aliases = {"autolykos", "autolykosv2", "autolykos-v2"},
      .family = "autolykos2",
      .dialect = "ergo",
      .min_input = 40,
      .max_input = 40,
      .nonce = {.offset = 32, .size = 8, .order = ByteOrder::big},
      .needs_height = true,
      .max_height = INT32_MAX,
      .bench_height = 1'950'000,
      .dag_memory =
          [](const Algorithm& algorithm, std::uint64_t height) {
            return std::uint64_t{rows_at(algorithm, height)} * sizeof(Hash);
          },
      // Ergo's block 417,792, the first of this algorithm.
      .known_answer = {"17857a8712e61445e51698898ed631ae085f610bb81dc60fb0db8c002a2f289616db4fbab447e127",
                       "000000000000cc4254996effe19a23a72c669a680b73f3ae95c9e64ee49d4df8", 417'792},
      .make_hasher = hasher_of_type<AutolykosHasher>,
      .partner = "quantus"};
  Algorithm miniature = real;
  miniature.name = "autolykos2-mini";
  miniature.aliases.clear();
  miniature.known_answer.hash = "";
  miniature.is_miniature = true;
  return {real, miniature};
}

}  // namespace sluice::autolykos2
