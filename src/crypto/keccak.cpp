#include "crypto/keccak.h"

#include <bit>

namespace sluice::keccak {

namespace {

// One row of the output at a time, so that few values are live at once.
template <class Lane>
[[gnu::always_inline]] inline void run_round(const std::array<Lane, 25>& in, std::array<Lane, 25>& out,
                                             std::array<Lane, 5>& parity, std::uint64_t constant) {
  constexpr std::array turns{0,  1,  62, 28, 27, 36, 44, 6,  55, 20, 3,  10, 43,
                             25, 39, 41, 45, 15, 21, 8,  18, 2,  61, 56, 14};
  std::array<Lane, 5> effect;
#pragma GCC unroll 5
  for (unsigned x = 0; x < 5; ++x) effect[x] = parity[(x + 4) % 5] ^ std::rotl(parity[(x + 1) % 5], 1);
  parity = {};
#pragma GCC unroll 5
  for (unsigned y = 0; y < 5; ++y) {
    std::array<Lane, 5> row;
#pragma GCC unroll 5
    for (unsigned x = 0; x < 5; ++x) {
      const unsigned column = (x + 3 * y) % 5, source = column + 5 * x;
      row[x] = std::rotl(in[source] ^ effect[column], turns[source]);
    }
#pragma GCC unroll 5
    for (unsigned x = 0; x < 5; ++x) {
      const Lane lane =
          row[x] ^ (~row[(x + 1) % 5] & row[(x + 2) % 5]) ^ static_cast<Lane>(x + y == 0 ? constant : 0);
      parity[x] ^= out[x + 5 * y] = lane;
    }
    // The rows go to memory here. Left alone, compilers keep all in flight, and spill more.
    asm("" : "+m"(out));
  }
}

template <class Lane>
[[gnu::always_inline]] inline void run_rounds(std::array<Lane, 25>& state, std::size_t rounds) {
  std::array<Lane, 5> parity{};
#pragma GCC unroll 25
  for (unsigned i = 0; i < 25; ++i) parity[i % 5] ^= state[i];
  std::array<Lane, 25> other{};
  for (std::size_t round = 0; round < rounds; round += 2) {
    run_round(state, other, parity, round_constants[round]);
    run_round(other, state, parity, round_constants[round + 1]);
  }
}

#ifdef __x86_64__
// A light cache is six million of these in a row, and mining waits for it.
[[gnu::target("bmi,bmi2")]] void permute_with_bmi(State& state) {
  run_rounds(state, 24);
}
#endif

}  // namespace

void permute(State& state) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("bmi2")) return permute_with_bmi(state);
#endif
  run_rounds(state, 24);
}

void permute(std::array<std::uint32_t, 25>& state) {
  run_rounds(state, 22);
}

Bytes padded(ByteView message, std::size_t rate) {
  Bytes blocks(message.begin(), message.end());
  blocks.push_back(0x01);
  blocks.resize((message.size() / rate + 1) * rate);
  blocks.back() |= 0x80;
  return blocks;
}

State absorb(ByteView message, std::size_t rate) {
  const Bytes blocks = padded(message, rate);
  State state{};
  for (std::size_t start = 0; start < blocks.size(); start += rate) {
    for (std::size_t i = 0; i < rate / 8; ++i) {
      state[i] ^= load_integer(ByteView(blocks).subspan(start + 8 * i, 8), ByteOrder::little);
    }
    permute(state);
  }
  return state;
}

}  // namespace sluice::keccak
