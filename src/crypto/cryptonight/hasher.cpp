#include <algorithm>
#include <stdexcept>

#include "crypto/cryptonight/final_hashes.h"
#include "crypto/cryptonight/scratchpad.h"
#include "crypto/words.h"

namespace sluice::cryptonight {
namespace {

Cell cell_of(const keccak::State& state, std::size_t index) {
  return {state[2 * index], state[2 * index + 1]};
}

// The eight cells of the state that fill the scratchpad, and later absorb it.
class Run {
 public:
  Run(const keccak::State& state, std::size_t key_cell)
      : keys_(round_keys(cell_of(state, key_cell), cell_of(state, key_cell + 1))) {
    for (std::size_t i = 0; i < cells.size(); ++i) cells[i] = cell_of(state, 4 + i);
  }

  void encrypt() {
    for (const Cell& key : keys_) {
      for (Cell& cell : cells) cell = aes_round(cell, key);
    }
  }

  void mix() {
    const Cell first = cells[0];
    for (std::size_t i = 0; i < cells.size(); ++i) cells[i] ^= i + 1 < cells.size() ? cells[i + 1] : first;
  }

  void stir() {
    for (int round = 0; round < 16; ++round) {
      encrypt();
      mix();
    }
  }

  std::array<Cell, 8> cells;

 private:
  std::array<Cell, 10> keys_;
};

class CryptoNightHasher final : public Hasher {
 public:
  explicit CryptoNightHasher(const Algorithm& algorithm)
      : min_input_(algorithm.min_input),
        variant_(std::any_cast<Variant>(algorithm.parameters)),
        pad_(variant_.cells()) {}

  Digest hash(ByteView input, std::uint64_t height) override {
    if (input.size() < min_input_) throw std::invalid_argument("the input is too short for this variant");
    const bool is_gpu = variant_.base == Base::gpu;
    keccak::State state = keccak::absorb(input, keccak::rate_256);
    is_gpu ? fill_by_keccak(state) : fill(state);
    (is_gpu ? run_float_loop : run_integer_loop)({variant_, state, input, height, pad_});
    absorb(state);

    const ByteView bytes = bytes_in(state);
    return {is_gpu ? little_words<Hash>(bytes)
                   : std::array{blake256, groestl256, jh256, skein512_256}[bytes[0] % 4](bytes)};
  }

 private:
  void fill(const keccak::State& state) {
    Run run(state, 0);
    if (variant_.has(heavy)) run.stir();
    for (auto place = pad_.begin(); place != pad_.end(); place = std::ranges::copy(run.cells, place).out)
      run.encrypt();
  }

  void fill_by_keccak(const keccak::State& state) {
    std::uint64_t piece = 0;
    for (auto place = pad_.begin(); place != pad_.end();) {
      keccak::State copy = state;
      copy[0] ^= piece++;
      for (const std::size_t cells : {10, 11, 11}) {
        keccak::permute(copy);
        for (std::size_t i = 0; i < cells; ++i) *place++ = cell_of(copy, i);
      }
    }
  }

  void absorb(keccak::State& state) const {
    const bool heavily = variant_.absorbs_heavily();
    Run run(state, 2);
    for (int pass = 0; pass < (heavily ? 2 : 1); ++pass) {
      for (auto place = pad_.begin(); place != pad_.end();) {
        for (Cell& cell : run.cells) cell ^= *place++;
        run.encrypt();
        if (heavily) run.mix();
      }
    }
    if (heavily) run.stir();
    for (std::size_t i = 0; i < run.cells.size(); ++i) {
      state[8 + 2 * i] = run.cells[i].lo;
      state[9 + 2 * i] = run.cells[i].hi;
    }
    keccak::permute(state);
  }

  std::size_t min_input_;
  Variant variant_;
  std::vector<Cell> pad_;
};

}  // namespace

std::unique_ptr<Hasher> make_hasher(const Algorithm& algorithm) {
  return std::make_unique<CryptoNightHasher>(algorithm);
}

}  // namespace sluice::cryptonight
