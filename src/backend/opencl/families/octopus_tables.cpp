#include "backend/opencl/families/octopus_tables.h"

#include <functional>

namespace sluice::opencl {
namespace {

using octopus::modulus;
using octopus::points;
using octopus::power;
using octopus::times;
using Numbers = std::vector<std::uint32_t>;
using Formula = std::function<std::uint32_t(std::size_t)>;

constexpr std::uint32_t root_of_2048 = power(octopus::generator, (modulus - 1) / 2048);

constexpr std::uint32_t inverse(std::uint32_t x) {
  return power(x, modulus - 2);
}

// 1, factor(1), factor(1) * factor(2), and so on.
Numbers running_products(const Formula& factor) {
  Numbers all(2 * points + 1, 1);
  for (std::size_t i = 1; i < all.size(); ++i) all[i] = times(all[i - 1], factor(i));
  return all;
}

Numbers powers_of(std::uint32_t x) {
  return running_products([x](std::size_t) { return x; });
}

// The same for every header.
struct FixedNumbers {
  Numbers roots = powers_of(root_of_2048);
  Numbers factorials = running_products([](std::size_t i) { return static_cast<std::uint32_t>(i); });
  Numbers inverse_factorials =
      running_products([](std::size_t i) { return inverse(static_cast<std::uint32_t>(i)); });
};

const FixedNumbers& fixed_numbers() {
  static const FixedNumbers numbers;
  return numbers;
}

// The K for which h(m) is the sum over k of K[k] * root^km.
Numbers spectrum_of(const Formula& h) {
  const Numbers& roots = fixed_numbers().roots;
  constexpr std::uint32_t share = inverse(2 * points);
  Numbers now(2 * points), next(2 * points);
  for (std::size_t m = 0; m < now.size(); ++m) now[m] = times(h(m), share);
  for (std::size_t span = 1; span <= points; span *= 2, now.swap(next)) {
    for (std::size_t i = 0; i < points; ++i) {
      const std::size_t turn = i - i % span;
      next[i + turn] = (now[i] + now[i + points]) % modulus;
      next[i + turn + span] = times(now[i] + modulus - now[i + points], roots[2 * points - turn]);
    }
  }
  return now;
}

// In the order and the form that the kernel reads.
void append_vector(OctopusTables& tables, const Formula& number) {
  constexpr std::uint32_t two_to_the_32 = power(2, 32);
  for (std::size_t i = 0; i < points; ++i) {
    const std::size_t row = i / 128 * 4 + i % 4, lane = i / 4 % 32;
    tables.push_back(times(number(32 * row + lane), two_to_the_32));
  }
}

void append_step(OctopusTables& tables, const Formula& scale, const Formula& h) {
  append_vector(tables, scale);
  const Numbers spectrum = spectrum_of(h);
  append_vector(tables, [&](std::size_t k) { return spectrum[2 * k]; });
  append_vector(tables, [&](std::size_t k) { return spectrum[2 * k + 1]; });
}

}  // namespace

OctopusTables point_table(const octopus::Curve& curve) {
  OctopusTables table;
  append_vector(table, [&](std::size_t n) { return curve.point(n); });
  return table;
}

OctopusTables transform_tables(const octopus::Curve& curve) {
  const FixedNumbers& fixed = fixed_numbers();
  const std::uint32_t u = times(curve.b, inverse(2 * curve.a));
  const std::uint32_t g = (curve.c + modulus - times(curve.a, times(u, u))) % modulus;
  const Numbers of_a = powers_of(curve.a), of_g = powers_of(g), of_u = powers_of(u);
  const Numbers of_w = powers_of(curve.w), of_1_over_w = powers_of(inverse(curve.w));
  // To the power i^2.
  const auto chirp_of = [](const Numbers& powers) {
    return running_products([&](std::size_t i) { return times(powers[i - 1], powers[i]); });
  };
  const Numbers chirp = chirp_of(of_w), inverse_chirp = chirp_of(of_1_over_w);
  // Shifting by z brings z^k / k! of a coefficient, times its factorial, to the one that is k places lower.
  const auto shift = [&](const Numbers& of_z, std::size_t from, std::size_t to) {
    return from < to ? 0 : times(of_z[from - to], fixed.inverse_factorials[from - to]);
  };
  constexpr std::size_t last = points - 1;

  OctopusTables tables;
  append_vector(tables, [&](std::size_t i) { return fixed.roots[2 * (i / 32) * (i % 32)]; });
  append_vector(tables, [&](std::size_t i) { return fixed.roots[i]; });
  append_vector(tables, [&](std::size_t n) { return inverse_chirp[n]; });

  // It leaves E's coefficients in reverse.
  append_step(
      tables, [&](std::size_t j) { return fixed.factorials[j]; },
      [&](std::size_t m) { return shift(of_g, m, last); });
  for (const std::size_t odd : {0U, 1U}) {
    append_step(
        tables,
        [&](std::size_t place) {
          const std::size_t j = last - place;
          return times(times(fixed.inverse_factorials[j], of_a[j]), fixed.factorials[2 * j]);
        },
        [&](std::size_t m) { return shift(of_u, 2 * last, 2 * m + odd); });
    append_step(
        tables,
        [&](std::size_t k) {
          return times(times(fixed.inverse_factorials[2 * k + odd], inverse_chirp[k]), of_1_over_w[odd * k]);
        },
        [&](std::size_t m) { return times(chirp[m], of_w[odd * m]); });
  }
  return tables;
}

std::vector<std::uint32_t> roots_of_32() {
  Numbers roots = powers_of(power(root_of_2048, 2048 / 32));
  roots.resize(16);
  return roots;
}

}  // namespace sluice::opencl
