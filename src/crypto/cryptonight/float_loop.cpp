// cn/gpu's main loop.
#include <cmath>

#include "crypto/cryptonight/scratchpad.h"

namespace sluice::cryptonight {
namespace {

// An iteration grinds sixteen vectors of four floats. They are worked on side by side, so that the compiler
// can use the processor's own vectors.
constexpr unsigned tasks = 16, width = 4 * tasks;
using Floats = std::array<float, width>;

// For each task, a hex digit for each of the four cells, in the order in which it takes them.
constexpr std::array<unsigned, tasks> cell_orders{0x0123, 0x0231, 0x0312, 0x0321, 0x1023, 0x1230,
                                                  0x1302, 0x1320, 0x2103, 0x2031, 0x2310, 0x2301,
                                                  0x3120, 0x3201, 0x3012, 0x3021};
constexpr std::array<float, tasks> starts{172, 164, 174, 175, 183, 179, 177, 167,
                                          181, 163, 161, 165, 169, 173, 171, 187};

unsigned digit(unsigned order, unsigned place) {
  return order >> (12 - 4 * place) & 3;
}

Floats grind(const std::array<Floats, 4>& x, const Floats& feedback) {
  Floats c, result{};
  for (unsigned i = 0; i < width; ++i) c[i] = starts[i / 4] / 128;
  for (unsigned pass = 0; pass < 4; ++pass) {
    Floats numerator{}, denominator{};
    for (const unsigned order : {0x0123, 0x1230, 0x2301, 0x3012, 0x3210, 0x2103, 0x1032, 0x0321}) {
      const Floats &p = x[digit(order, 0)], &q = x[digit(order, 1)], &s = x[digit(order, 2)],
                   &t = x[digit(order, 3)];
      for (unsigned i = 0; i < width; ++i) {
        float u = p[i] * c[i], w = s[i] * c[i];
        u = with_bits((q[i] + c[i]) * (u * u), 0xfeffffff, 0x00800000);
        w = with_bits((t[i] - c[i]) * (w * w), 0xfeffffff, 0x00800000);
        numerator[i] += u;
        denominator[i] += w;
        c[i] = ((c[i] + feedback[i]) + 0.734375F) + normalized(u + w);
      }
    }
    for (unsigned i = 0; i < width; ++i)
      result[i] += numerator[i] / with_bits(denominator[i], 0xff7fffff, 0x40000000);
  }
  for (float& value : result) value = normalized(value);
  return result;
}

// The words of a task's result, rotated by as many bytes as the task's place among its four.
Cell cell_of(const Floats& results, unsigned task) {
  Cell::Words words;
  for (unsigned i = 0; i < 4; ++i) words[i] = to_word(results[4 * task + i] * word_scale);
  const Cell cell = Cell::of(words);
  const unsigned bits = task % 4 * 8;
  return bits == 0 ? cell
                   : Cell{cell.lo >> bits | cell.hi << (64 - bits), cell.hi >> bits | cell.lo << (64 - bits)};
}

// Pairwise, as the hash defines it.
float sum_of(const Floats& results, unsigned word) {
  std::array<float, tasks> sums;
  for (unsigned task = 0; task < tasks; ++task) sums[task] = results[4 * task + word];
  for (unsigned count = tasks / 2; count > 0; count /= 2) {
    for (unsigned i = 0; i < count; ++i) sums[i] = sums[2 * i] + sums[2 * i + 1];
  }
  return sums[0];
}

}  // namespace

void run_float_loop(const LoopInputs& in) {
  std::uint32_t next = static_cast<std::uint32_t>(in.state[0]) >> 8;
  Floats feedback{};
  for (std::uint32_t iteration = 0; iteration < in.variant.iterations; ++iteration) {
    const std::span<Cell> line = in.pad.subspan(in.cell_at(next) / 4 * 4, 4);
    std::array<Floats, 4> x;
    for (unsigned task = 0; task < tasks; ++task) {
      for (unsigned place = 0; place < 4; ++place) {
        const Cell::Words words = line[digit(cell_orders[task], place)].words();
        for (unsigned i = 0; i < 4; ++i) x[place][4 * task + i] = to_float(words[i]);
      }
    }
    const Floats results = grind(x, feedback);
    Cell all;
    for (unsigned task = 0; task < tasks; ++task) {
      const Cell cell = cell_of(results, task);
      line[task / 4] ^= cell;
      all ^= cell;
    }
    next = 0;
    for (unsigned i = 0; i < 4; ++i) {
      const float sum = std::fabs(sum_of(results, i));
      next ^= to_word(sum * 0x1p24F) ^ all.words()[i];
      for (unsigned task = 0; task < tasks; ++task) feedback[4 * task + i] = sum / 64;
    }
  }
}

}  // namespace sluice::cryptonight
