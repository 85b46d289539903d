#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace sluice {

enum class Checksum {
  base58_sha256d,  // Bitcoin's.
  base58_blake2b,
  ss58,  // Substrate's.
  cryptonote,
  letter_case,  // Ethereum's, of 0x and hex digits. Letters of one case carry none.
  hex_none,
  bech32,
  cash_address,
  cash_address_conflux,  // With other digits.
};

// One kind of address that a coin has.
struct AddressKind {
  std::string_view start;
  std::size_t size;  // Including the start. Zero means any size.
  Checksum checksum;
};

// How well an address fits a coin's form, from worst to best.
enum class WalletFit { other_coin, mistyped, valid };

struct WalletForm {
  std::string_view description;
  std::vector<AddressKind> kinds;

  WalletFit fit(std::string_view address) const;
};

// The address in a login, without what pools let people put around it: "solo:ADDRESS.rig1", "ADDRESS+5000".
std::string_view address_in(std::string_view login);

// Whether the login has the form of a private key: 64 hex digits, Bitcoin's import format, or a seed phrase.
bool looks_like_secret_key(std::string_view login);

}  // namespace sluice
