#include "config/import/miner_words.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/text.h"
#include "config/tables.h"

namespace sluice::config {
namespace {

// In SRBMiner's lists, "#;" and "#!" stand for the characters that would otherwise separate.
std::vector<std::string> split_with_escapes(std::string_view text, char separator) {
  std::vector<std::string> items(1);
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == separator) {
      items.emplace_back();
    } else {
      items.back() += text.substr(i, 2) == "#;" || text.substr(i, 2) == "#!" ? text[++i] : text[i];
    }
  }
  return items;
}

class MinerTranslator {
 public:
  MinerTranslator(const MinerWords& line, Remarks& remarks)
      : line_(line), miner_(*line.miner), remarks_(remarks) {}

  CommandLine run() {
    result_.words = line_.others;
    // Lists of values need to know the selected GPUs.
    for (const bool gpus_are_known : {false, true}) {
      for (const auto& [row, flag] : line_.words) {
        if (is_for_gpus(row) == gpus_are_known) row ? take(*row, flag.value) : take_own(flag);
      }
    }
    settle_algorithm();
    add_pools();
    if (sets_nvidia_)
      remarks_.notices.emplace_back(
          "as in that miner, the clocks, power limits and fans are set on NVIDIA GPUs only");
    return result_;
  }

 private:
  struct PoolValue {
    std::size_t urls_before;
    Json value;
    bool is_theirs;
  };

  static GivenFlag target_of(const ImportedFlag& row) {
    return {std::string(split(row.becomes, ' ').front()), {}};
  }
  static bool is_for_gpus(const ImportedFlag* row) { return row && row_of(gpu_table(), target_of(*row)); }

  std::vector<GivenFlag> read(const ImportedFlag& row, const Json& value) const {
    return row.read({value, row.becomes, miner_, line_.is_on_windows, remarks_});
  }

  void take_own(const GivenFlag& flag) {
    row_of(pool_table(), flag) ? take_for_pool(flag, false) : result_.flags.push_back(flag);
  }

  void take(const ImportedFlag& row, Json value) {
    // A number in brackets says which algorithm a value is for.
    if (value.scalar().starts_with("[1]")) value = value.with_text(value.scalar().substr(3));
    if (value.scalar().starts_with("[2]"))
      refuse(value, "[2] is for a second algorithm, which sluice does not mine");
    if (is_for_gpus(&row)) return take_for_gpus(row, value);
    if (row_of(pool_table(), target_of(row))) return take_for_pools(row, value);
    for (const GivenFlag& flag : read(row, value)) {
      limits_memory_ |= flag.key == limits_are_for_memory;
      if (flag.key == limits_are_for_memory) continue;
      // What a bare switch implies gives way to what is spelled out.
      const bool is_weak = row.takes != ImportedFlag::Takes::value;
      result_.flags.insert(is_weak ? result_.flags.begin() : result_.flags.end(), flag);
    }
  }

  void take_for_pools(const ImportedFlag& row, const Json& value) {
    const auto items = miner_.joins_pools
                           ? split_with_escapes(value.scalar(), row.becomes == "--pass" ? '!' : ',')
                           : std::vector{value.scalar()};
    for (std::size_t index = 0; index < items.size(); ++index) {
      for (const GivenFlag& flag : read(row, value.with_text(items[index]))) {
        take_for_pool(flag, true);
        if (items.size() > 1 && flag.key != "--url")
          pool_values_[flag.key].back().urls_before = list_start_ + index + 1;
      }
    }
    if (row.becomes == "--url") list_start_ = urls_.size() - items.size();
  }

  void take_for_pool(const GivenFlag& flag, bool is_theirs) {
    if (flag.key == "--url") {
      list_start_ = urls_.size();
      is_their_url_.push_back(is_theirs);
      return urls_.push_back(flag);
    }
    // After "--pool A,B", a password is the main pool's.
    const bool is_for_first = flag.key == "--pass" && !urls_.empty();
    pool_values_[flag.key].push_back({is_for_first ? list_start_ + 1 : urls_.size(), flag.value, is_theirs});
  }

  // The GPU that a list's item is for, or nothing if it does not mine.
  std::optional<DeviceRef> gpu_for(std::size_t position, std::size_t count, const Json& list) const {
    const Json* const named = result_.find("--devices");
    const std::vector<DeviceRef> selected = named ? DeviceList::read(*named) : std::vector<DeviceRef>();
    if (selected.empty())
      return Device::read(list.with_text(fmt::format("{}{}", miner_.numbering, position)));
    if (std::ranges::any_of(selected, names_many))
      refuse(list, "a list needs to know the order of the cards: select each by its number");
    if (miner_.lists_may_follow_all && count != selected.size()) {
      const bool by_number = std::holds_alternative<std::size_t>(selected.front());
      const bool mines = !by_number || std::ranges::count(selected, DeviceRef(position)) > 0;
      return mines ? std::optional<DeviceRef>(position) : std::nullopt;
    }
    if (position >= selected.size()) refuse(list, "has more values than there are selected cards");
    return selected[position];
  }

  void take_for_gpus(const ImportedFlag& row, const Json& list) {
    const auto items = split(list.scalar(), ',');
    for (std::size_t position = 0; position < items.size(); ++position) {
      const std::string_view item = trim(items[position]);
      // Zero is their way of saying "off" for a limit, a lock or the fans.
      const bool is_off = item == "0" && !row.becomes.ends_with("-offset");
      if (item == miner_.skips || item == "_" || is_off) continue;
      for (auto [name, value] : read(row, list.with_text(item))) {
        const bool is_heat_limit = name.ends_with("-temp");
        if (limits_memory_ && is_heat_limit) name.insert(2, "memory-");
        std::optional<DeviceRef> gpu = EveryDevice{};
        if (items.size() > 1) gpu = gpu_for(position, items.size(), list);
        if (!gpu) continue;
        Json entry = Json::object({{"index", Device::write(*gpu)}});
        entry.add(row_of(gpu_table(), {name, {}})->key, value);
        // All four miners set clocks, power and fans on NVIDIA's GPUs only.
        if (!is_heat_limit) entry.add("vendor", "NVIDIA");
        sets_nvidia_ |= !is_heat_limit;
        result_.flags.push_back({name, is_heat_limit && items.size() == 1 ? value : entry});
      }
    }
  }

  void settle_algorithm() {
    const Json* const last = result_.find("--algo");
    if (!last) return;
    for (const auto& [name, value] : result_.flags) {
      if (name == "--algo" && value.scalar() != last->scalar())
        refuse(*last, in_quotes(last->scalar()) +
                          " is a second algorithm, which sluice does not mine beside the first");
    }
    // They know coins that sluice does not, and there the algorithm says enough.
    const auto is_unknown = [](const GivenFlag& it) {
      return it.key == "--coin" && !find_coin(it.value.scalar());
    };
    if (std::erase_if(result_.flags, is_unknown) > 0) remarks_.idle.emplace_back("--coin");
  }

  // A value that is given once serves every pool, unless it plainly belongs to one.
  bool serves_all(const std::string& name, const std::vector<PoolValue>& values) const {
    if (values.size() != 1 || !values[0].is_theirs) return false;
    if (name == "--pass") return pool_values_.contains("--user") && pool_values_.at("--user").size() == 1;
    const bool stands_between = values[0].urls_before > 0 && values[0].urls_before < urls_.size();
    return !stands_between || (name != "--tls" && name != "--dialect");
  }

  void add_pools() {
    const std::size_t count = std::max<std::size_t>(urls_.size(), 1);
    for (std::size_t pool = 0; pool < count; ++pool) {
      if (!urls_.empty()) result_.flags.push_back(urls_[pool]);
      for (const auto& [name, values] : pool_values_) {
        for (std::size_t index = 0; index < values.size(); ++index) {
          const std::size_t owner =
              values.size() == count ? index : std::max<std::size_t>(values[index].urls_before, 1) - 1;
          if (owner >= count) refuse(values[index].value, "has more values than there are pools");
          const bool is_shared =
              serves_all(name, values) && (urls_.empty() || is_their_url_[pool] || !is_their_url_.back());
          if (owner == pool || is_shared) result_.flags.push_back({name, values[index].value});
        }
      }
    }
  }

  const MinerWords& line_;
  const ImportedMiner& miner_;
  Remarks& remarks_;
  CommandLine result_;
  std::vector<GivenFlag> urls_;
  std::map<std::string, std::vector<PoolValue>> pool_values_;
  std::vector<bool> is_their_url_;  // False for a pool that sluice's own --url adds.
  std::size_t list_start_ = 0;      // The first pool of the last flag that named any.
  bool limits_memory_ = false;
  bool sets_nvidia_ = false;
};

}  // namespace

CommandLine translate_miner_words(const MinerWords& line, Remarks& remarks) {
  return MinerTranslator(line, remarks).run();
}

}  // namespace sluice::config
