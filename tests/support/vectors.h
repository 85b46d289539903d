#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "crypto/algorithm.h"

namespace sluice::test {

struct Vector {
  const Algorithm* algorithm = nullptr;
  Bytes input;
  std::uint64_t height = 0;
  std::string hash;
  std::string source;
  std::optional<Hash> mix;
  bool is_slow = false;  // It takes the CPU seconds, so only scripts/vectors.py checks it.
};

std::filesystem::path source_folder();

// Whether $SLUICE_LONG asks for full sweeps.
bool runs_long();

// The known answers of tests/vectors/<family>.json.
std::vector<Vector> load_vectors(const std::string& family);
// Those of one algorithm, in the order of its family's file.
std::vector<Vector> vectors_of(const Algorithm& algorithm);

// For the name of a test.
std::string identifier_of(std::string_view text);

// All of them, or every nth where sanitizers make hashing slow. The plain build runs them all.
std::vector<Vector> thinned_under_sanitizers(const std::vector<Vector>& vectors, std::size_t nth);

}  // namespace sluice::test
