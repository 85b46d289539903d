#include "crypto/keccak.h"

#include <bit>

namespace sluice::keccak {

namespace {

template <class Lane>
void run_rounds(std::array<Lane, 25>& state, std::size_t rounds) {
  constexpr std::array turns{0,  1,  62, 28, 27, 36, 44, 6,  55, 20, 3,  10, 43,
                             25, 39, 41, 45, 15, 21, 8,  18, 2,  61, 56, 14};
  std::array<Lane, 25> lanes = state;
  for (const std::uint64_t constant : std::span(round_constants).first(rounds)) {
    std::array<Lane, 5> parity{};
    std::array<Lane, 25> moved;
#pragma GCC unroll 25
    for (unsigned i = 0; i < 25; ++i) parity[i % 5] ^= lanes[i];
#pragma GCC unroll 25
    for (unsigned i = 0; i < 25; ++i) {
      const unsigned x = i % 5, y = i / 5;
      const Lane lane = lanes[i] ^ parity[(x + 4) % 5] ^ std::rotl(parity[(x + 1) % 5], 1);
      moved[y + (2 * x + 3 * y) % 5 * 5] = std::rotl(lane, turns[i]);
    }
#pragma GCC unroll 25
    for (unsigned i = 0; i < 25; ++i) {
      const unsigned row = i / 5 * 5;
      lanes[i] = moved[i] ^ (~moved[row + (i + 1) % 5] & moved[row + (i + 2) % 5]);
    }
    lanes[0] ^= static_cast<Lane>(constant);
  }
  state = lanes;
}

}  // namespace

void permute(State& state) {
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

Bytes bytes_of(const State& state) {
  Bytes bytes(sizeof state);
  for (std::size_t i = 0; i < state.size(); ++i) {
    store_integer(std::span(bytes).subspan(8 * i, 8), state[i], ByteOrder::little);
  }
  return bytes;
}

}  // namespace sluice::keccak
