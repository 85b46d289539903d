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
};

std::filesystem::path source_folder();

// The known answers of tests/vectors/<family>.json.
std::vector<Vector> load_vectors(const std::string& family);

// All of them, or every nth where sanitizers make hashing slow. The plain build runs them all.
std::vector<Vector> thinned_under_sanitizers(const std::vector<Vector>& vectors, std::size_t nth);

}  // namespace sluice::test
