#pragma once

// Other miners' files and flags become a file in sluice's format, whose values keep their origins.

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>
#include "config/value.h"

namespace sluice::config {

// What a user should be told about a translation.
struct Remarks {
  std::vector<std::string> notices;
  std::vector<std::string> warnings;
  std::vector<std::string> idle;      // Settings that do not apply.
  std::vector<std::string> hardware;  // Those of them that set clocks, fans or voltages.
  bool has_tuning = false;
};

struct Translation {
  Remarks& remarks;
  bool drops_tuning = false;
  Value file = Value::object();

  // Appends to "gpus". An entry for the same GPU and algorithm is another thread, as in xmrig-amd.
  void add_gpu(Value entry);
  // Sets intensity, worksize and the like, which were tuned for another miner's kernels.
  void tune(Value& entry, std::string_view key, const Value& value) const;
};

// An object of another miner. It knows which members were taken, and at its end lists the rest as idle.
class Source {
 public:
  Source(const Value& object, Remarks& remarks, std::string prefix = "");
  ~Source();
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;

  // Null if it is missing, null or an empty text.
  const Value* take(std::string_view key);
  bool is_on(std::string_view key);
  const std::vector<Value>& take_list(std::string_view key);
  // Moves members over, each under its own key or, written "theirs>ours", under another.
  void copy(std::initializer_list<std::string_view> keys, Value& to);

 private:
  const Value& object_;
  Remarks& remarks_;
  std::string prefix_;
  std::set<std::string, std::less<>> taken_;
};

bool has_any(const Value& object, std::initializer_list<std::string_view> keys);
Value gpu_entry(const Value& index, const Value& platform);
// The parts of a text between commas.
std::vector<Value> comma_list(const Value& value);

// A list of indexes and ranges, as a list of places within whichever platforms are in use.
Value within_platforms(const Value& devices);

// Each miner's format has a file of its own.
bool is_xmrig(const Value& file);
void translate_xmrig(const Value& file, Translation& to);
// An entry of "threads" in xmrig-amd, or of "gpu_threads_conf" in xmr-stak.
void translate_thread(const Value& thread, const Value& platform, Translation& to);
bool is_xmr_stak(const Value& file);
void translate_xmr_stak(const Value& file, Translation& to);
Value algorithm_of_currency(const Value& currency);
bool is_cgminer(const Value& file);
void translate_cgminer(const Value& file, Translation& to);
void translate_cgminer_gpus(Source& source, Translation& to);

// Another miner's file, recognised by its content, in sluice's format. Nothing for sluice's own.
std::optional<Value> translate(const Value& file, Remarks& remarks, bool drops_tuning);

}  // namespace sluice::config
