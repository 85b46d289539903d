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
};

std::filesystem::path source_folder();

// The known answers of tests/vectors/<family>.json.
std::vector<Vector> load_vectors(const std::string& family);

}  // namespace sluice::test
