#include "crypto/lyra2/lyra2.h"

#include <algorithm>
#include <bit>

#include "crypto/blake2b.h"
#include "crypto/words.h"

namespace sluice::lyra2 {
namespace {

using Cell = std::array<std::uint64_t, cell_words>;
using Row = std::array<Cell, columns>;

inline void permute(State& s, int rounds = 1) {
  for (int round = 0; round < rounds; ++round) blake2b::mix_round(s, {});
}

// Takes in the sum of two cells.
inline void duplex(State& s, const Cell& first, const Cell& second) {
  for (std::size_t j = 0; j < cell_words; ++j) s[j] ^= first[j] + second[j];
  permute(s);
}

inline Cell with_state(Cell cell, const State& s) {
  for (std::size_t j = 0; j < cell_words; ++j) cell[j] ^= s[j];
  return cell;
}

inline void add_turned_state(Cell& cell, const State& s) {
  cell[0] ^= s[cell_words - 1];
  for (std::size_t j = 1; j < cell_words; ++j) cell[j] ^= s[j - 1];
}

// The earlier row that the setup of `row` revisits.
std::size_t partner(std::size_t row) {
  const std::size_t window = std::bit_floor(row);
  const bool even_power = std::countr_zero(window) % 2 == 0;
  const std::size_t stride = window == 2 ? 1 : even_power ? window / 2 + 1 : window / 2 - 1;
  return (row - window) * stride % window;
}

class Lyra2Hasher final : public Hasher {
 public:
  explicit Lyra2Hasher(const Version& version) : version_(version), matrix_(rows) {}

  Digest hash(ByteView input, std::uint64_t /*height*/) override {
    State s = absorb(padded_message(input, version_));
    run_setup(s);
    const Cell& last = matrix_[wander(s)][0];
    for (std::size_t j = 0; j < cell_words; ++j) s[j] ^= last[j];
    permute(s, 12);

    return {little_words<Hash>(bytes_in(s))};
  }

 private:
  void run_setup(State& s) {
    for (std::size_t c = 0; c < columns; ++c) {
      matrix_[0][columns - 1 - c] = with_state({}, s);
      permute(s);
    }
    for (std::size_t c = 0; c < columns; ++c) {
      duplex(s, matrix_[0][c], {});
      matrix_[1][columns - 1 - c] = with_state(matrix_[0][c], s);
    }
    for (std::size_t row = 2; row < rows; ++row) {
      Row& revisited = matrix_[partner(row)];
      for (std::size_t c = 0; c < columns; ++c) {
        duplex(s, matrix_[row - 1][c], revisited[c]);
        matrix_[row][columns - 1 - c] = with_state(matrix_[row - 1][c], s);
        add_turned_state(revisited[c], s);
      }
    }
  }

  // Returns the row that was drawn last.
  std::size_t wander(State& s) {
    std::size_t previous = rows - 1;
    std::size_t drawn = 0;
    for (unsigned pass = 0; pass < version_.time_cost; ++pass) {
      const std::size_t stride = pass % 2 == 0 ? rows / 2 - 1 : rows - 1;
      for (std::size_t i = 0; i < rows; ++i) {
        const std::size_t row = i * stride % rows;
        drawn = s[0] % rows;
        for (std::size_t c = 0; c < columns; ++c) {
          duplex(s, matrix_[previous][c], matrix_[drawn][c]);
          matrix_[row][c] = with_state(matrix_[row][c], s);
          add_turned_state(matrix_[drawn][c], s);
        }
        previous = row;
      }
    }
    return drawn;
  }

  Version version_;
  std::vector<Row> matrix_;
};

Algorithm describe(std::string_view name, std::vector<std::string_view> aliases, Version version,
                   std::string_view known_hash) {
  return {.name = name,
          .aliases = std::move(aliases),
          .family = "lyra2",
          .dialect = "webchain",
          .min_input = 76,
          .max_input = 1024,
          .nonce = {.offset = -8, .size = 8},
          .hash_order = ByteOrder::big,
          .known_answer = {.input =
                               "0305a0dbd6bf05cf16e503f3a66f78007cbf34144332ecbfc22ed95c8700383b309ace1923a0"
                               "964b00000008ba939a62724c0d7581fce5761e9d8a0e6a1c3f924fdd8493d1115649c05eb601",
                           .hash = known_hash},
          .parameters = version,
          .make_hasher = [](const Algorithm& algorithm) -> std::unique_ptr<Hasher> {
            return std::make_unique<Lyra2Hasher>(std::any_cast<Version>(algorithm.parameters));
          }};
}

}  // namespace

std::vector<Algorithm> algorithms() {
  return {
      describe("lyra2v2-webchain", {"lyra2v2-web", "lyra2v2-webchain/1", "lyra2v2-web/1"}, {.time_cost = 1},
               "7466248fbd1a450b84078e0e1fa2e0cd4e4f6976a88dcda7bc68d07e8bb0cb89"),
      describe("lyra2-webchain", {"lyra2-web", "lyra2-webchain/1", "lyra2-web/1"}, {.time_cost = 4},
               "7698a3e11c4291516a7fd73c4b838b4dc542f8b1e55767907b9f0ea258349dfa"),
  };
}

Bytes padded_message(ByteView input, const Version& version) {
  const std::array<std::uint64_t, 6> basil{sizeof(Hash), input.size(), 0, version.time_cost, rows, columns};
  const std::size_t length = input.size() + sizeof basil;
  Bytes message((length / block_bytes + 1) * block_bytes);
  std::ranges::copy(bytes_in(basil), std::ranges::copy(input, message.begin()).out);
  message[length] = 0x80;
  message.back() ^= 0x01;
  return message;
}

State absorb(ByteView blocks) {
  State s{};
  std::ranges::copy(blake2b::iv, s.begin() + 8);
  for (; !blocks.empty(); blocks = blocks.subspan(block_bytes)) {
    for (std::size_t j = 0; j < 8; ++j) s[j] ^= load_integer(blocks.subspan(8 * j, 8), ByteOrder::little);
    permute(s, 12);
  }
  return s;
}

}  // namespace sluice::lyra2
