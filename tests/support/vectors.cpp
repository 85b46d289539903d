#include "support/vectors.h"

#include <rapidjson/document.h>
#include <rapidjson/istreamwrapper.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <fstream>
#include <stdexcept>

namespace sluice::test {

std::filesystem::path source_folder() {
  return SLUICE_SOURCE_DIR;
}

std::vector<Vector> load_vectors(const std::string& family) {
  std::ifstream file(source_folder() / "tests/vectors" / (family + ".json"));
  rapidjson::IStreamWrapper stream(file);
  rapidjson::Document document;
  if (document.ParseStream(stream).HasParseError()) throw std::runtime_error("no vectors for " + family);

  std::vector<Vector> vectors;
  for (const auto& item : document.GetArray()) {
    const auto text = [&](const char* key) { return item.FindMember(key)->value.GetString(); };
    const auto height = item.FindMember("height");
    vectors.push_back({.algorithm = find_algorithm(text("algo")),
                       .input = from_hex(text("input")).value(),
                       .height = height == item.MemberEnd() ? 0 : height->value.GetUint64(),
                       .hash = text("hash"),
                       .source = text("source"),
                       .mix = item.HasMember("mix") ? hash_from_hex(text("mix")) : std::nullopt,
                       .is_slow = item.HasMember("slow")});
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
