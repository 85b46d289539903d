#include "crypto/wallet.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>

#include "base/bytes.h"
#include "base/text.h"
#include "crypto/blake2b.h"
#include "crypto/keccak.h"
#include "crypto/sha256d/sha256d.h"
#include "crypto/words.h"

namespace sluice {
namespace {

constexpr std::string_view base58_digits = "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz";
constexpr std::string_view base32_digits = "qpzry9x8gf2tvdw0s3jn54khce6mua7l";
constexpr std::string_view conflux_digits = "abcdefghjkmnprstuvwxyz0123456789";
constexpr std::size_t longest_address = 256;

Hash keccak_256(ByteView bytes) {
  return little_words<Hash>(bytes_in(keccak::absorb(bytes, keccak::rate_256)));
}

Hash ss58_hash(ByteView bytes) {
  return blake2b::first_half_of_hash_512(bytes_of("SS58PRE" + std::string(bytes.begin(), bytes.end())));
}

// A big-endian number of at least `least_size` bytes. Empty for a wrong digit.
Bytes from_base58(std::string_view text, std::size_t least_size = 0) {
  Bytes number(least_size);
  for (const char letter : text) {
    std::size_t carry = base58_digits.find(letter);
    if (carry == std::string_view::npos) return {};
    for (std::size_t i = number.size(); i-- > 0; carry >>= 8) {
      carry += std::size_t{58} * number[i];
      number[i] = static_cast<std::uint8_t>(carry);
    }
    if (carry != 0) number.insert(number.begin(), static_cast<std::uint8_t>(carry));
  }
  return number;
}

// Each 11 digits stand for 8 bytes.
Bytes from_base58_blocks(std::string_view text) {
  Bytes bytes;
  for (std::size_t start = 0; start < text.size(); start += 11) {
    const std::string_view digits = text.substr(start, 11);
    const std::size_t size = digits.size() * 8 / 11;
    const Bytes block = from_base58(digits, size);
    if (block.size() != size) return {};
    bytes.insert(bytes.end(), block.begin(), block.end());
  }
  return bytes;
}

bool ends_with_its_hash(ByteView bytes, Hash (*hash)(ByteView), std::size_t size = 4) {
  if (bytes.size() <= size) return false;
  const Hash expected = hash(bytes.first(bytes.size() - size));
  return std::ranges::equal(bytes.last(size), ByteView(expected).first(size));
}

bool has_valid_letter_case(std::string_view digits) {
  const std::string lower = lower_case(digits);
  if (!from_hex(digits)) return false;
  if (digits == lower || digits.find_first_of("abcdef") == std::string_view::npos) return true;
  const std::string hash = to_hex(keccak_256(bytes_of(lower)));
  for (std::size_t i = 0; i < digits.size(); ++i) {
    if (lower[i] >= 'a' && (digits[i] != lower[i]) != (hash[i] >= '8')) return false;
  }
  return true;
}

// What Bech32 and its longer cousin leave of the prefix's symbols and the digits. Zero for a wrong digit.
std::uint64_t bch_remainder(Bytes symbols, std::string_view digits, std::string_view alphabet, unsigned bits,
                            const std::array<std::uint64_t, 5>& generator) {
  for (const char digit : digits) {
    if (alphabet.find(digit) == std::string_view::npos) return 0;
    symbols.push_back(static_cast<std::uint8_t>(alphabet.find(digit)));
  }
  std::uint64_t remainder = 1;
  for (const std::uint8_t symbol : symbols) {
    const std::uint64_t top = remainder >> bits;
    remainder = (remainder ^ top << bits) << 5 ^ symbol;
    for (std::size_t bit = 0; bit < generator.size(); ++bit) remainder ^= top >> bit & 1 ? generator[bit] : 0;
  }
  return remainder;
}

bool is_valid_bech32(std::string_view prefix, std::string_view digits) {
  constexpr std::uint64_t bech32m = 0x2bc830a3;  // Bitcoin's newer addresses end on this.
  Bytes symbols;
  for (const std::uint8_t letter : bytes_of(prefix)) symbols.push_back(letter >> 5);
  symbols.push_back(0);
  for (const std::uint8_t letter : bytes_of(prefix)) symbols.push_back(letter & 31);
  const std::uint64_t remainder = bch_remainder(symbols, digits, base32_digits, 25,
                                                {0x3b6a57b2, 0x26508e6d, 0x1ea119fa, 0x3d4233dd, 0x2a1462b3});
  return remainder == 1 || remainder == bech32m;
}

bool is_valid_cash_address(std::string_view prefix, std::string_view digits, std::string_view alphabet) {
  Bytes symbols;
  for (const std::uint8_t letter : bytes_of(prefix)) symbols.push_back(letter & 31);
  symbols.push_back(0);
  return bch_remainder(symbols, digits, alphabet, 35,
                       {0x98f2bc8e61, 0x79b76d99e2, 0xf33e5fb3c4, 0xae2eabe2a8, 0x1e4f43e470}) == 1;
}

bool is_valid_address(const AddressKind& kind, std::string_view address) {
  const std::string_view prefix = kind.start.substr(0, kind.start.size() - 1);  // Less its separator.
  const std::string_view digits = address.substr(kind.start.size());
  switch (kind.checksum) {
    case Checksum::base58_sha256d:
      return ends_with_its_hash(from_base58(address, 25), sha256d::hash);
    case Checksum::base58_blake2b:
      return ends_with_its_hash(from_base58(address), blake2b::hash);
    case Checksum::ss58:
      return ends_with_its_hash(from_base58(address), ss58_hash, 2);
    case Checksum::cryptonote:
      return ends_with_its_hash(from_base58_blocks(address), keccak_256);
    case Checksum::letter_case:
      return has_valid_letter_case(digits);
    case Checksum::hex_none:
      return from_hex(digits).has_value();
    case Checksum::bech32:
      return is_valid_bech32(prefix, digits);
    case Checksum::cash_address:
      return is_valid_cash_address(prefix, digits, base32_digits);
    case Checksum::cash_address_conflux:
      return is_valid_cash_address(prefix, digits, conflux_digits);
  }
  return false;
}

}  // namespace

WalletFit WalletForm::fit(std::string_view address) const {
  constexpr std::size_t shortest_address = 26;
  constexpr std::size_t slack = 3;  // Letters lost or doubled in copying.
  WalletFit best = WalletFit::other_coin;
  if (address.size() < shortest_address || address.size() > longest_address) return best;
  for (const AddressKind& kind : kinds) {
    const std::size_t size = kind.size == 0 ? address.size() : kind.size;
    if (!address.starts_with(kind.start) || address.size() + slack < size || address.size() > size + slack)
      continue;
    if (address.size() == size && is_valid_address(kind, address)) return WalletFit::valid;
    best = WalletFit::mistyped;
  }
  return best;
}

std::string_view address_in(std::string_view login) {
  if (login.starts_with("solo:")) login.remove_prefix(5);
  constexpr std::size_t longest_prefix = 12;  // Such as "karlsen:". A later colon ends the address.
  return login.substr(0, std::min(login.find_first_of("./+-=#"), login.find(':', longest_prefix)));
}

bool looks_like_secret_key(std::string_view login) {
  const std::string_view key = address_in(login);
  const bool is_import_format =
      (key.size() == 51 || key.size() == 52) && ends_with_its_hash(from_base58(key), sha256d::hash);
  return hash_from_hex(key.substr(lower_case(key).starts_with("0x") ? 2 : 0)) || is_import_format ||
         std::ranges::count(login, ' ') >= 11;
}

}  // namespace sluice
