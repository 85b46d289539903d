#include <algorithm>
#include <bit>

#include "crypto/cryptonight/final_hashes.h"
#include "crypto/words.h"

namespace sluice::cryptonight {
namespace {

using SkeinWords = std::array<std::uint64_t, 8>;

enum class Part : std::uint64_t { configuration = 4, message = 48, output = 63 };

SkeinWords threefish(const SkeinWords& chain, std::uint64_t position, std::uint64_t flags, SkeinWords x) {
  constexpr std::array turns{46, 36, 19, 37, 33, 27, 14, 42, 17, 49, 36, 39, 44, 9,  54, 56,
                             39, 30, 34, 24, 13, 50, 10, 17, 25, 29, 39, 43, 8,  35, 56, 22};
  const std::array tweak{position, flags, position ^ flags};
  std::array<std::uint64_t, 9> key{};
  key[8] = 0x1bd11bdaa9fc1a22;
  for (unsigned i = 0; i < 8; ++i) key[8] ^= key[i] = chain[i];
  const auto inject = [&](unsigned number) {
    for (unsigned i = 0; i < 8; ++i) x[i] += key[(number + i) % 9];
    x[5] += tweak[number % 3];
    x[6] += tweak[(number + 1) % 3];
    x[7] += number;
  };
  for (unsigned round = 0; round < 72; ++round) {
    if (round % 4 == 0) inject(round / 4);
    for (unsigned j = 0; j < 4; ++j) {
      x[2 * j] += x[2 * j + 1];
      x[2 * j + 1] = std::rotl(x[2 * j + 1], turns[round % 8 * 4 + j]) ^ x[2 * j];
    }
    x = {x[2], x[1], x[4], x[7], x[6], x[5], x[0], x[3]};
  }
  inject(18);
  return x;
}

void take_in(SkeinWords& chain, ByteView data, Part part) {
  for (std::size_t start = 0; start == 0 || start < data.size(); start += 64) {
    const std::size_t end = std::min(start + 64, data.size());
    const auto block = little_words<SkeinWords>(data.subspan(start));
    const std::uint64_t flags = static_cast<std::uint64_t>(part) << 56 | std::uint64_t{start == 0} << 62 |
                                std::uint64_t{end == data.size()} << 63;
    chain = threefish(chain, end, flags, block);
    for (unsigned i = 0; i < 8; ++i) chain[i] ^= block[i];
  }
}

}  // namespace

Hash skein512_256(ByteView message) {
  constexpr std::array<std::uint8_t, 32> version_1_for_256_bits{'S', 'H', 'A', '3', 1, 0, 0, 0, 0, 1};
  SkeinWords chain{};
  take_in(chain, version_1_for_256_bits, Part::configuration);
  take_in(chain, message, Part::message);
  take_in(chain, Bytes(8), Part::output);
  return little_words<Hash>(bytes_in(chain));
}

}  // namespace sluice::cryptonight
