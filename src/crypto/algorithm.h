#pragma once

#include <any>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "base/bytes.h"

namespace sluice {

namespace ethash {
class LightCaches;
}

struct Digest {
  Hash hash{};
  std::optional<Hash> mix;  // Only where the algorithm's shares carry one.

  bool operator==(const Digest&) const = default;
};

// One algorithm on the CPU. It owns its scratch memory, so each thread needs its own.
class Hasher {
 public:
  virtual ~Hasher() = default;
  virtual Digest hash(ByteView input, std::uint64_t height) = 0;
  // Lets a hasher that needs a light cache take it from `caches`, and not compute its own.
  virtual void share_caches(const std::shared_ptr<ethash::LightCaches>& /*caches*/) {}
};

// Where an input holds its nonce.
struct NonceField {
  std::ptrdiff_t offset = 0;  // From the end, if negative.
  std::size_t size = 0;
  ByteOrder order = ByteOrder::little;
  // Set where the nonce is no plain field, but a counter of `size` bytes that the family spreads over the
  // input.
  std::uint64_t (*reader)(ByteView input) = nullptr;
  void (*writer)(Bytes& input, std::uint64_t nonce) = nullptr;

  std::size_t position(std::size_t input_size) const;
  bool fits(std::size_t input_size) const;
  std::uint64_t read(ByteView input) const;
  void write(Bytes& input, std::uint64_t nonce) const;
  unsigned bits() const { return static_cast<unsigned>(8 * size); }
};

// A test vector from another implementation, in hex. Its input has the shape of a real job.
struct KnownAnswer {
  std::string_view input;
  std::string_view hash;
  std::uint64_t height = 0;
};

struct Algorithm {
  std::string_view name;
  std::vector<std::string_view> aliases;  // In lower case.
  std::string_view family;                // Names its row in the table of GPU pipelines.
  std::string_view dialect;               // Names its row in the table of pool dialects.
  std::size_t min_input = 0;
  std::size_t max_input = 0;
  NonceField nonce;
  ByteOrder hash_order = ByteOrder::big;  // How a hash is read as a number.
  bool has_long_hash = false;             // The hash has 64 bytes, and `Digest::mix` holds the last 32.
  bool needs_height = false;
  std::uint64_t max_height = UINT64_MAX;
  std::uint64_t bench_height = 0;
  // The bytes of VRAM that the DAG needs. Null if the algorithm has no DAG.
  std::uint64_t (*dag_memory)(const Algorithm&, std::uint64_t height) = nullptr;
  bool is_miniature = false;  // NAME-mini has a DAG small enough for tests on a CPU. No coin uses it.
  KnownAnswer known_answer;
  std::any parameters;  // Of a type that the family defines.
  std::unique_ptr<Hasher> (*make_hasher)(const Algorithm&) = nullptr;

  // Dual mining. The partner is the algorithm whose hashes can run inside this one's kernels.
  std::string_view partner;
  // These two are set in a pair's row, which is otherwise a copy of its main algorithm's.
  const Algorithm* main = nullptr;
  const Algorithm* dual = nullptr;

  // What the jobs name: a pair's main algorithm, or this one.
  const Algorithm& first() const { return main ? *main : *this; }
  // The hash in hex, and the mix if there is one.
  std::string text_of(const Digest& digest) const;
  std::uint64_t memory_needed(std::uint64_t height) const {
    return dag_memory ? dag_memory(*this, height) : 0;
  }
};

// For Algorithm::make_hasher.
template <class Type>
std::unique_ptr<Hasher> hasher_of_type(const Algorithm& algorithm) {
  if constexpr (std::is_default_constructible_v<Type>)
    return std::make_unique<Type>();
  else
    return std::make_unique<Type>(algorithm);
}

// The real algorithms, and their NAME-mini forms.
const std::vector<Algorithm>& algorithms();
const std::vector<Algorithm>& miniatures();

// By name or alias, in any letter case, with _ for -. Null if there is none. It also finds the miniatures for
// tests.
const Algorithm* find_algorithm(std::string_view name);

// The pairs for dual mining, named as "xelishashv3+quantus". Those of the miniatures come last.
const std::vector<Algorithm>& pairs();
// Null if there is none. In a name, the two may come in either order and by any alias.
const Algorithm* find_pair(const Algorithm* main, const Algorithm* dual);
const Algorithm* find_pair(std::string_view name);

// xmrig-amd names a CryptoNight series as the algorithm, and its member as the variant.
struct SeriesMember {
  std::string name;                    // Empty if the variant changes nothing.
  bool follows_block_version = false;  // Each block's version picks the member.
};
// `named` may be null. With no `variant`, xmrig-amd's automatic choice is made.
SeriesMember series_member(const Algorithm* named, const std::optional<std::string>& variant);

// Whether the name means RandomX, which people often ask for and which sluice does not mine.
bool is_randomx(std::string_view name);
// For a command or a Webchain pool that names none.
const Algorithm& default_algorithm();

}  // namespace sluice
