#pragma once

// Other miners' files and flags become a file in sluice's format, whose values keep their origins.

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>
#include "config/refusal.h"
#include "config/remarks.h"
#include "settings/pool.h"

namespace sluice::config {

struct Translation {
  Remarks& remarks;
  bool drops_tuning = false;
  Json file = Json::object();
  std::vector<Json> gpus;

  Json result() const;  // The file, with its "gpus".
  // An entry for the same GPU and algorithm is another thread, as in xmrig-amd.
  void add_gpu(Json entry);
  // Sets intensity, worksize and the like, which were tuned for another miner's kernels.
  void tune(Json& entry, std::string_view key, const Json& value) const;
};

// An object of another miner. It knows which members were taken.
class Source {
 public:
  Source(const Json& object, Remarks& remarks, std::string prefix = "");

  // Null if it is missing, null or an empty text that is no password.
  const Json* take(std::string_view key);
  bool is_on(std::string_view key);
  const std::vector<Json>& take_list(std::string_view key);
  // Moves members over, each under its own key or, written "theirs>ours", under another.
  void copy(std::initializer_list<std::string_view> keys, Json& to);
  // Refuses what is left if it is a slip for a key that was asked for, and lists it as idle if not.
  void finish();
  // First moves over what is left of sluice's own `keys`, which hold in any miner's file.
  void finish(const std::vector<std::string>& keys, Json& to);

 private:
  const Json& object_;
  Remarks& remarks_;
  std::string prefix_;
  std::set<std::string, std::less<>> taken_;
};

bool has_any(const Json& object, std::initializer_list<std::string_view> keys);
Json gpu_entry(const Json& index, const Json& platform);
// The parts of a text between commas.
std::vector<Json> comma_list(const Json& value);

// A list of indexes and ranges, as a list of places within whichever platforms are in use.
Json within_platforms(const Json& devices);

// Each miner's format has a file of its own.
bool is_xmrig(const Json& file);
void translate_xmrig(const Json& file, Translation& to);
// xmrig-amd names a series of algorithms, and then its member.
void apply_variant(const Json& value, PoolSettings& pool);
// An entry of "threads" in xmrig-amd, or of "gpu_threads_conf" in xmr-stak.
void translate_thread(const Json& thread, const Json& platform, Translation& to);
bool is_xmr_stak(const Json& file);
void translate_xmr_stak(const Json& file, Translation& to);
Json algorithm_of_currency(const Json& currency);
bool is_cgminer(const Json& file);
void translate_cgminer(const Json& file, Translation& to);
void translate_cgminer_gpus(Source& source, Translation& to);

// Another miner's file, recognised by its content, in sluice's format. Nothing for sluice's own.
// A "gpus" that was added to it is left out.
std::optional<Json> translate(const Json& file, Remarks& remarks, bool drops_tuning);

}  // namespace sluice::config
