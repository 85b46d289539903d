#include "crypto/quantus/quantus.h"

#include <algorithm>
#include <cstdlib>
#include <span>

#include "crypto/words.h"

namespace sluice::quantus {
namespace {

constexpr std::size_t input_bytes = header_bytes + nonce_bytes;
constexpr std::size_t last_block_at = input_bytes - sizeof(Block);

Block block_at(ByteView input, std::size_t offset) {
  return little_words<Block>(input.subspan(offset));
}

// Word 3 moves by 3, which has an inverse modulo 2^32, so that word alone tells the count.
std::uint64_t read_count(ByteView input) {
  constexpr std::uint32_t a_third = 0xaaaaaaab;
  const std::uint32_t count = last_block_of(input)[3] * a_third;
  return count;
}

void write_count(Bytes& input, std::uint64_t count) {
  const Block block = last_block_of(input);
  const std::uint64_t distance = count - read_count(input);
  for (std::size_t i = 0; i < block.size(); ++i) {
    store_integer(std::span(input).subspan(last_block_at + 4 * i, 4),
                  block[i] + distance * static_cast<std::uint32_t>(nonce_steps[i]), ByteOrder::little);
  }
}

Hash squeeze(const State& state) {
  Hash half{};
  for (std::size_t i = 0; i < 4; ++i) {
    store_integer(std::span(half).subspan(8 * i, 8), state[i].value(), ByteOrder::little);
  }
  return half;
}

class QuantusHasher final : public Hasher {
 public:
  Digest hash(ByteView input, std::uint64_t /*height*/) override {
    constexpr Block padding{1, 1};
    const State state = permute(absorb(permute(absorb(midstate_of(input), last_block_of(input))), padding));
    return {.hash = squeeze(state), .mix = squeeze(permute(state))};
  }
};

}  // namespace

State midstate_of(ByteView input) {
  return permute(absorb(permute(absorb({}, block_at(input, 0))), block_at(input, header_bytes)));
}

Block last_block_of(ByteView input) {
  return block_at(input, last_block_at);
}

std::uint32_t line_length(const Block& last_block) {
  std::uint32_t steps = UINT32_MAX;
  for (std::size_t i = 0; i < last_block.size(); ++i) {
    const std::uint32_t room = nonce_steps[i] > 0 ? ~last_block[i] : last_block[i];
    steps = std::min(steps, room / static_cast<std::uint32_t>(std::abs(nonce_steps[i])));
  }
  return steps + 1;
}

State absorb(State state, const Block& block) {
  for (std::size_t i = 0; i < block.size(); ++i) state[i] += block[i];
  return state;
}

std::vector<Algorithm> algorithms() {
  return {{
      .name = "quantus",
      .aliases = {"qpow", "qpow-poseidon2", "poseidon2"},
      .family = "quantus",
      .dialect = "quantus",
      .min_input = input_bytes,
      .max_input = input_bytes,
      .nonce = {.offset = last_block_at, .size = 4, .reader = read_count, .writer = write_count},
      .has_long_hash = true,
      // Its hash is low, so a self-test notices a sieve that gives any other.
      .known_answer = {.input = "415c416d00ae68342369dbc22db3b8f805a1b1a0ea0848cf08116ab894e46753"
                                "0004ee4500000000000000000000000000000000000000000000000000000000"
                                "000000000000000000000000000000000000000000000000000000000000000a",
                       .hash = "00ecbc0b8830feacabf354498e2de8969cbc6d64b6935a22524977214f14ecf3"},
      .make_hasher = hasher_of_type<QuantusHasher>,
  }};
}

}  // namespace sluice::quantus
