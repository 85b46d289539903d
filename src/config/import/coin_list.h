// The one or two coins of another miner's command line, each with its pools and its GPUs.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "config/command_line.h"
#include "config/import/files.h"

namespace sluice::config {

using Words = std::vector<std::string>;

// The pools of one coin. Other miners pair pools and logins by count, and sluice by position.
class PoolList {
 public:
  struct Value {
    Words words;
    Json typed;
    bool is_imported = true;   // False for one of sluice's own flags.
    std::size_t position = 0;  // In a list such as "A,B".
    std::size_t urls_before = 0;
  };

  void add(const std::string& flag, Value value, bool is_in_list = false);
  // Takes the flags that are for the whole rig, such as the proxy, where this list lacks them.
  void borrow_from(const PoolList& other);

  bool has_url() const { return !urls_.empty(); }
  // One of the values as it was typed. Null if there is none.
  const Json* any_value() const;
  // `with_each` follows each pool's URL.
  void append_to(Words& words, const Words& with_each = {}) const;

 private:
  bool is_shared(const std::string& flag, const std::vector<Value>& values, std::size_t pool) const;

  std::vector<Value> urls_;
  std::map<std::string, std::vector<Value>> values_;
  std::size_t list_start_ = 0;  // The first pool of the last flag that named any.
};

class CoinList {
 public:
  struct Entry {
    Json algorithm, coin;
    PoolList pools;
    std::vector<DeviceRef> gpus;   // That mine it. Empty: all.
    std::vector<Json> gpus_alone;  // That mine nothing else.

    const Json& name() const { return algorithm.is_null() ? coin : algorithm; }
  };

  Entry& operator[](std::size_t coin) { return entries_.at(coin); }
  // Takes --algo or --coin, whose value may name both coins, as in "A+B".
  void name(std::size_t coin, const GivenFlag& flag);
  // Lets a GPU mine only one of the coins, or both.
  void set_mode(const Json& gpu, std::optional<std::size_t> only_coin);

  // Writes sluice's flags. Throws UsageError if one GPU is to mine two coins that are no pair.
  void append_to(Words& words, ImportedSettings& to);

 private:
  bool shares_a_gpu() const;
  void append_two(Words& words, ImportedSettings& to);

  std::array<Entry, 2> entries_;
  bool has_mode_for_both_ = false;
};

}  // namespace sluice::config
