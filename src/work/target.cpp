#include "work/target.h"

#include <algorithm>
#include <cmath>

namespace sluice {

Target Target::from_number(const Hash& number, ByteOrder order) {
  Target target;
  target.number_ = number;
  if (order == ByteOrder::little) std::ranges::reverse(target.number_);
  return target;
}

Target Target::below(std::uint64_t bound) {
  Target target;
  target.number_.fill(0xff);
  store_integer(std::span(target.number_).first(8), bound - 1, ByteOrder::big);
  return target;
}

Target Target::one_in(double hashes) {
  return of_fraction(1 / std::max(hashes, 1.0));
}

Target Target::of_fraction(double fraction) {
  Target target;
  for (std::uint8_t& digit : target.number_) {
    digit = static_cast<std::uint8_t>(std::min(fraction * 256, 255.0));
    fraction = fraction * 256 - digit;
  }
  return target;
}

bool Target::met_by(const Hash& hash, ByteOrder order) const {
  return from_number(hash, order).number_ <= number_;
}

std::uint64_t Target::top_bits() const {
  return load_integer(ByteView(number_).first(8), ByteOrder::big);
}

double Target::expected_hashes() const {
  double value = 0;
  for (const std::uint8_t digit : number_) value = value * 256 + digit;
  return std::ldexp(1.0, 256) / (value + 1);
}

}  // namespace sluice
