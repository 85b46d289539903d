// What the importers of config files share with each other, and with the translator of flags.
#pragma once

#include <set>

#include "base/text.h"
#include "config/refusal.h"

namespace sluice::config {

inline constexpr std::string_view cgminer_algorithm = "sha256d";
// xmr-stak's names for algorithms are among their aliases, and these are its coins.
inline constexpr std::string_view xmr_stak_coins =
    "qrl=cn/1 lethean=cn/r masari=cn/half torque=cn/half graft=cn/rwz zelerius=cn/zls bbscoin=cn-lite/1 "
    "haven=cn-heavy/xhv bittube=cn-heavy/tube plenteum=cn-pico ryo=cn/gpu";

// Settings in the format of sluice's config file. Each value keeps its origin, for error messages.
struct ImportedSettings {
  Remarks& remarks;
  bool drops_tuning = false;
  Json file = Json::object();  // All but "gpus".
  std::vector<Json> gpus;

  // A second entry for the same GPU and algorithm is another thread, as in xmrig-amd.
  void add_gpu(Json entry);
  // Notes the intensities and the like, which were tuned for other kernels, and drops them if asked to.
  std::vector<Json> finish_gpus();
};

// An object in another miner's file. It remembers which members were taken, to report the rest.
class ImportedObject {
 public:
  ImportedObject(const Json& object, Remarks& remarks, std::string prefix = "");

  // Null if the member is missing, null, or an empty text that is no password.
  const Json* take(std::string_view key);
  Json take_or(std::string_view key, const Json& fallback) { return take(key) ? *take(key) : fallback; }
  bool is_on(std::string_view key);
  const std::vector<Json>& take_list(std::string_view key);
  // Copies members, each under its own key or, written "theirs>ours", under another.
  void copy(std::initializer_list<std::string_view> keys, Json& to);
  // Refuses a remaining key that looks like a misspelling of a known one, and lists the others as ignored.
  void finish();
  // First copies the members that have one of sluice's own `keys`, which hold in any miner's file.
  void finish(const std::vector<std::string>& keys, Json& to);

 private:
  const Json& object_;
  Remarks& remarks_;
  std::string prefix_;
  std::set<std::string, std::less<>> taken_;
};

bool is_one_of(std::string_view word, std::string_view list, char separator = ' ');
bool has_any(const Json& object, std::initializer_list<std::string_view> keys);
bool any_pool_has(const Json& file, std::initializer_list<std::string_view> keys);
Json gpu_entry(const Json& index, const Json& platform);
std::vector<Json> comma_list(const Json& value);
// Turns "0-1" into "PLATFORM/0" and "PLATFORM/1".
std::vector<Json> within_platform(std::string_view platform, const Json& indexes);
// Looks the value up in a list such as "x=0 off=". Null for an empty replacement.
Json replace_value(const Json& value, std::string_view replacements, bool must_be_listed = false);

bool is_xmrig(const Json& file);
void import_xmrig(const Json& file, ImportedSettings& to);
// Adds an entry of xmrig-amd or xmr-stak, where only the listed GPUs mine.
void import_thread(const Json& thread, const Json& platform, ImportedSettings& to);
// xmrig-amd's flags, whose lists have an item for each thread.
void import_xmrig_amd_lists(const Json& lists, ImportedSettings& to);
bool is_xmr_stak(const Json& file);
void import_xmr_stak(const Json& file, ImportedSettings& to);
bool is_cgminer(const Json& file);
void import_cgminer(const Json& file, ImportedSettings& to);
void import_cgminer_gpus(ImportedObject& source, ImportedSettings& to);

}  // namespace sluice::config
