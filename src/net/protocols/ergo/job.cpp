#include <openssl/bn.h>
#include <openssl/crypto.h>

#include <memory>
#include <string>

#include "net/protocols/common/fields.h"
#include "net/protocols/ergo/ergo.h"

namespace sluice {
namespace {

using BigNumber = std::unique_ptr<BIGNUM, decltype(&BN_free)>;

Target target_below(const Json& bound) {
  constexpr std::size_t most_digits = 78;
  const std::string digits = bound.string() ? std::string(*bound.string()) : bound.text();
  BIGNUM* parsed = nullptr;
  if (digits.size() <= most_digits && digits.find_first_not_of("0123456789") == digits.npos)
    BN_dec2bn(&parsed, digits.c_str());
  const BigNumber number(parsed, BN_free);
  Hash bytes{};
  if (!number || BN_is_zero(parsed) || !BN_sub_word(parsed, 1) ||
      BN_bn2binpad(parsed, bytes.data(), sizeof bytes) < 0)
    throw ProtocolError("a job's target is missing, or is not a decimal number from 1 to 2^256");
  return Target::from_number(bytes, ByteOrder::big);
}

}  // namespace

Job read_ergo_job(const Algorithm& algorithm, const Json& message, const Json& height, const Json& bound) {
  Bytes input = read_hex(message, "a job's message", sizeof(Hash));
  input.resize(algorithm.min_input);
  return {.algorithm = &algorithm,
          .input = std::move(input),
          .target = target_below(bound),
          .height = read_height(height, algorithm),
          .nonce_space = {.free_bits = algorithm.nonce.bits()}};
}

std::string ergo_bound_of(const Target& target) {
  const BigNumber number(BN_bin2bn(target.big_endian().data(), sizeof(Hash), nullptr), BN_free);
  BN_add_word(number.get(), 1);
  const std::unique_ptr<char, void (*)(char*)> digits(BN_bn2dec(number.get()),
                                                      [](char* it) { OPENSSL_free(it); });
  return digits.get();
}

}  // namespace sluice
