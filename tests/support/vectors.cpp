#include "support/vectors.h"

#include <algorithm>
#include <cctype>
#include <cstdlib>

#include "base/json.h"
#include "platform/files.h"

namespace sluice::test {

std::filesystem::path source_folder() {
  return SLUICE_SOURCE_DIR;
}

std::vector<Vector> load_vectors(const std::string& family) {
  const Json list = Json::parse(read_file(source_folder() / "tests/vectors" / (family + ".json")).value());
  std::vector<Vector> vectors;
  for (const Json& item : list.items()) {
    vectors.push_back({.algorithm = find_algorithm(item["algo"].scalar()),
                       .input = from_hex(item["input"].scalar()).value(),
                       .height = item["height"].unsigned_integer().value_or(0),
                       .hash = item["hash"].scalar(),
                       .source = item["source"].scalar(),
                       .mix = hash_from_hex(item["mix"].scalar()),
                       .is_slow = item.find("slow") != nullptr});
    if (Vector& added = vectors.back(); added.algorithm->has_long_hash) {
      added.mix = hash_from_hex(added.hash.substr(64));
      added.hash.resize(64);
    }
  }
  return vectors;
}

std::vector<Vector> vectors_of(const Algorithm& algorithm) {
  std::vector<Vector> vectors = load_vectors(std::string(algorithm.family));
  std::erase_if(vectors, [&](const Vector& it) { return it.algorithm != &algorithm; });
  return vectors;
}

std::string identifier_of(std::string_view text) {
  std::string name(text);
  std::ranges::replace_if(
      name, [](unsigned char it) { return std::isalnum(it) == 0; }, '_');
  return name;
}

bool runs_long() {
  return std::getenv("SLUICE_LONG") != nullptr;
}

std::vector<Vector> thinned_under_sanitizers(const std::vector<Vector>& vectors, std::size_t nth) {
  const std::size_t step = std::getenv("SLUICE_SANITIZED") ? nth : 1;
  std::vector<Vector> kept;
  for (std::size_t i = 0; i < vectors.size(); i += step) kept.push_back(vectors[i]);
  return kept;
}

}  // namespace sluice::test
