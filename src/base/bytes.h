#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sluice {

using Bytes = std::vector<std::uint8_t>;
using ByteView = std::span<const std::uint8_t>;
using Hash = std::array<std::uint8_t, 32>;

enum class ByteOrder { little, big };

// Lower case, no prefix.
std::string to_hex(ByteView bytes);

// Either case, no prefix. Nothing for an odd length or any other character.
std::optional<Bytes> from_hex(std::string_view text);

// As from_hex, for exactly 64 digits.
std::optional<Hash> hash_from_hex(std::string_view text);

inline ByteView bytes_of(std::string_view text) {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

// Integers of up to 8 bytes, at any alignment.
constexpr std::uint64_t load_integer(ByteView bytes, ByteOrder order) {
  std::uint64_t value = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    value = value << 8 | bytes[order == ByteOrder::big ? i : bytes.size() - 1 - i];
  }
  return value;
}

constexpr void store_integer(std::span<std::uint8_t> bytes, std::uint64_t value, ByteOrder order) {
  for (std::size_t i = 0; i < bytes.size(); ++i, value >>= 8) {
    bytes[order == ByteOrder::little ? i : bytes.size() - 1 - i] = static_cast<std::uint8_t>(value);
  }
}

Hash sha256(ByteView bytes);

Bytes random_bytes(std::size_t count);
std::uint64_t random_integer();

}  // namespace sluice
