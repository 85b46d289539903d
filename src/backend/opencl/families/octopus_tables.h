// What Octopus's kernels need for one header, to take a polynomial D from coefficients to values.
//
// With u = b / 2a and g = c - a u^2, point n is a (t + u)^2 + g, at t = w^n. The way there has five steps:
//   0      E(x) = D(x + g)
//   1, 3   the coefficients of Q(t) = E(a (t + u)^2), the even ones and the odd ones
//   2, 4   the values of those two parts of Q, by Bluestein's 2nk = (n + k)^2 - n^2 - k^2
// Each step scales a vector, and multiplies it by a matrix whose entries h(j + n) depend on j + n alone. Such
// a product is a convolution, which cl/octopus/transforms.cl does with transforms.
#pragma once

#include <cstdint>
#include <vector>

#include "crypto/octopus/octopus.h"

namespace sluice::opencl {

// Vectors of 1024 numbers, one after the other.
using OctopusTables = std::vector<std::uint32_t>;

// For Horner's rule: the points.
OctopusTables point_table(const octopus::Curve& curve);

// The twiddles, the twist, the scale at the end, and then each step's scale and two spectra.
OctopusTables transform_tables(const octopus::Curve& curve);

// The first 16 powers of the root of unity of order 32.
std::vector<std::uint32_t> roots_of_32();

}  // namespace sluice::opencl
