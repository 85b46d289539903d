#include <cmath>

#include "crypto/cryptonight/scratchpad.h"
#include "crypto/cryptonight/variant.h"
#include "crypto/words.h"

namespace sluice::cryptonight {
namespace {

constexpr std::uint64_t low_word = 0xffffffff;

// The 128-bit product, with its upper half first.
Cell product(std::uint64_t x, std::uint64_t y) {
  return {high_product(x, y), x * y};
}

Cell tube_round(const Cell& cell, const Cell& key) {
  Cell::Words x = Cell{~cell.lo, ~cell.hi}.words(), out = key.words();
  for (unsigned i = 0; i < 4; ++i) x[i] ^= out[i] ^= aes_column(x, i);
  return Cell::of(out);
}

class Loop {
 public:
  explicit Loop(const LoopInputs& in) : in_(in), variant_(in.variant), s_(in.state), pad_(in.pad) {}

  // Bases 0 and 1.
  void run_cells() {
    const bool is_v1 = variant_.base == Base::v1;
    const std::uint64_t salt = is_v1 ? s_[24] ^ load_integer(in_.input.subspan(35, 8), ByteOrder::little) : 0;
    std::uint64_t next = a_.lo;
    for (std::uint32_t i = 0; i < variant_.iterations; ++i) {
      Cell& first = pad_[in_.cell_at(next)];
      const Cell value = variant_.has(ccx) ? conceal(first) : first;
      const Cell c = variant_.has(tube) ? tube_round(value, a_) : aes_round(value, a_);
      first = b_ ^ c;
      if (is_v1) {
        constexpr std::array<std::uint64_t, 8> flips{0x10, 0x00, 0x30, 0x00, 0x10, 0x10, 0x30, 0x10};
        first.hi ^= flips[(first.hi >> 27 & 6) | (first.hi >> 24 & 1)] << 24;
      }
      Cell& second = pad_[in_.cell_at(c.lo)];
      const Cell d = second, sum = a_ + product(c.lo, d.lo);
      second = {sum.lo, sum.hi ^ salt ^ (variant_.has(fold) ? sum.lo : 0)};
      a_ = sum ^ d;
      b_ = c;
      next = variant_.has(heavy) ? divide(pad_[in_.cell_at(a_.lo)]) : a_.lo;
    }
  }

  void run_v2() {
    std::uint64_t division = s_[12], root = s_[13] & low_word;
    for (std::uint32_t i = 0; i < variant_.iterations; ++i) {
      const Cell c = first_half();
      const std::size_t k = in_.cell_at(c.lo);
      const Cell d = pad_[k] ^ Cell { division ^ root << 32 };
      const std::uint64_t divisor = ((c.lo + 2 * root) & low_word) | 0x80000001;
      division = (c.hi / divisor & low_word) | c.hi % divisor << 32;
      root = integer_root(c.lo + division);
      const Cell p = product(c.lo, d.lo), sum = a_ + (p ^ pad_[k ^ 2]);
      pad_[k ^ 1] ^= p;
      shuffle(k);
      end_iteration(k, sum, c, d);
    }
  }

  void run_r() {
    const RandomMath program = random_math(in_.height);
    Cell::Words r = Cell{s_[12], s_[13]}.words();
    for (std::uint32_t i = 0; i < variant_.iterations; ++i) {
      const Cell c = first_half();
      const std::size_t k = in_.cell_at(c.lo);
      const Cell d = pad_[k] ^ Cell::of({r[0] + r[1], r[2] + r[3]});
      Registers all{r[0],          r[1],          r[2],          r[3],         a_.words()[0],
                    a_.words()[2], b_.words()[0], e_.words()[0], e_.words()[2]};
      execute(program, all);
      r = {all[0], all[1], all[2], all[3]};
      const Cell sum = (a_ ^ Cell::of({r[2], r[3], r[0], r[1]})) + product(c.lo, d.lo);
      end_iteration(k, sum, c ^ shuffle(k), d);
    }
  }

 private:
  Cell conceal(const Cell& cell) {
    Cell::Words words = cell.words();
    for (unsigned i = 0; i < 4; ++i) {
      const float x = to_float(words[i]) + floats_[i];
      words[i] ^= to_word(normalized(floats_[i]) * word_scale);
      floats_[i] += normalized(x * (x * x));
    }
    return Cell::of(words);
  }

  // The heavy variants' third visit. Returns the next address.
  std::uint64_t divide(Cell& cell) const {
    const std::int64_t m = static_cast<std::int32_t>(cell.hi), divisor = m | 5;
    const std::uint64_t quotient = divisor == -1 ? -cell.lo : static_cast<std::int64_t>(cell.lo) / divisor;
    cell.lo ^= quotient;
    return (variant_.has(xhv) ? ~m : m) ^ quotient;
  }

  // Rewrites the other three cells of a line of four, and returns the xor of what they held.
  Cell shuffle(std::size_t i) {
    const std::size_t one = variant_.has(reverse) ? 3 : 1;
    const Cell n1 = pad_[i ^ one], n2 = pad_[i ^ 2], n3 = pad_[i ^ one ^ 2];
    pad_[i ^ 1] = n3 + e_;
    pad_[i ^ 2] = n1 + b_;
    pad_[i ^ 3] = n2 + a_;
    return n1 ^ n2 ^ n3;
  }

  Cell first_half() {
    const std::size_t j = in_.cell_at(a_.lo);
    const Cell others = shuffle(j);
    const Cell c = aes_round(pad_[j], a_) ^ (variant_.base == Base::r ? others : Cell{});
    pad_[j] = b_ ^ c;
    return c;
  }

  void end_iteration(std::size_t k, const Cell& sum, const Cell& c, const Cell& d) {
    pad_[k] = sum;
    a_ = sum ^ d;
    e_ = b_;
    b_ = c;
  }

  const LoopInputs& in_;
  const Variant variant_;
  const keccak::State& s_;
  std::span<Cell> pad_;
  Cell a_{s_[0] ^ s_[4], s_[1] ^ s_[5]};
  Cell b_{s_[2] ^ s_[6], s_[3] ^ s_[7]};
  Cell e_{s_[8] ^ s_[10], s_[9] ^ s_[11]};
  std::array<float, 4> floats_{};
};

}  // namespace

std::uint32_t integer_root(std::uint64_t n) {
  // Rounded to the nearest, the estimate is the root or one more. The test's sign survives wrapping.
  const auto r =
      static_cast<std::uint64_t>(std::llround(2 * std::sqrt(0x1p64 + static_cast<double>(n)) - 0x1p33));
  const std::uint64_t least_n = (r << 32) + r / 2 * (r - r / 2) + r % 2;
  return static_cast<std::uint32_t>(r - ((n - least_n) >> 63));
}

void run_integer_loop(const LoopInputs& in) {
  Loop loop(in);
  if (in.variant.base == Base::v2) return loop.run_v2();
  if (in.variant.base == Base::r) return loop.run_r();
  loop.run_cells();
}

}  // namespace sluice::cryptonight
