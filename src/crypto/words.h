// Between bytes and arrays of little-endian words.
#pragma once

#include <algorithm>
#include <bit>
#include <span>

#include "base/bytes.h"

namespace sluice {

static_assert(std::endian::native == std::endian::little, "kernels, too, take words as they lie in memory");

// Padded with zeros, or cut short.
template <class Words>
Words little_words(ByteView bytes) {
  Words words{};
  std::copy_n(bytes.begin(), std::min(bytes.size(), sizeof words),
              reinterpret_cast<std::uint8_t*>(words.data()));
  return words;
}

template <class Words>
ByteView bytes_in(const Words& words) {
  return {reinterpret_cast<const std::uint8_t*>(words.data()), std::span(words).size_bytes()};
}

}  // namespace sluice
