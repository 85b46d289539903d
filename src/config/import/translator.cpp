#include "config/import/translator.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "config/import/coin_list.h"
#include "config/import/files.h"
#include "config/tables.h"

namespace sluice::config {
namespace {

using Flags = std::vector<GivenFlag>;

// Checks the value here, where an error can still name the flag that the user typed.
Words words_of(const GivenFlag& flag) {
  if (const auto is_on = flag.value.boolean()) return *is_on ? Words{flag.key} : Words{};
  if (trim(flag.value.scalar()).empty() && !is_one_of(flag.key, "--user --pass --worker --rig-id"))
    throw UsageError(flag.value.origin() + " is empty; give it a value, or leave it out");
  Draft draft;
  read_flags(general_table(), {flag}, draft);
  read_flags(http_table(), {flag}, draft);
  read_flags(pool_table(), {flag}, draft.pools.emplace_back());
  return {flag.key + '=' + flag.value.scalar()};
}

// In SRBMiner's lists, "#;" and "#!" stand for the characters that would otherwise separate.
Words split_at_unescaped(std::string_view text, char separator) {
  Words items(1);
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (is_one_of(text.substr(i, 2), "#; #!")) {
      items.back() += text.substr(i++, 2);
    } else if (text[i] == separator) {
      items.emplace_back();
    } else {
      items.back() += text[i];
    }
  }
  return items;
}

std::string unescaped(std::string text) {
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (is_one_of(text.substr(i, 2), "#; #!")) text.erase(i, 1);
  }
  return text;
}

bool read_switch(const ImportedFlag& row, const Json& value) {
  if (row.takes == ImportedFlag::Takes::nothing) return true;
  return Switch::read(replace_value(value, "on=true off=false"));
}

// The text between `opening` and the next closing bracket.
std::optional<std::string_view> bracketed(std::string_view text, std::string_view opening) {
  const std::size_t start = text.find(opening);
  const std::size_t end = text.find(']', start);
  if (end == std::string_view::npos) return std::nullopt;
  return text.substr(start + opening.size(), end - start - opening.size());
}

// Rigel's "tc[60-75]tm[90-104]" has the core's and the VRAM's limits, each with the resume temperature first.
Flags read_temperature_ranges(const Json& value) {
  Flags flags;
  std::size_t understood = 0;
  for (const auto& [opening, prefix] : {std::pair{"tc[", "--"}, std::pair{"tm[", "--memory-"}}) {
    const std::string_view range = bracketed(value.scalar(), opening).value_or("");
    const auto ends = split(range, '-');
    if (ends.size() != 2) continue;
    understood += range.size() + 4;
    flags.push_back({fmt::format("{}resume-temp", prefix), value.with_text(ends[0])});
    flags.push_back({fmt::format("{}pause-temp", prefix), value.with_text(ends[1])});
  }
  if (understood != value.scalar().size()) expected(value, "limits such as tc[60-75]tm[90-104]");
  return flags;
}

class Translator {
 public:
  Translator(const MinerCommandLine& line, Remarks& remarks)
      : line_(line), miner_(*line.miner), to_{remarks, line.find("--ignore-imported-tuning") != nullptr} {}

  ImportedArguments run() {
    find_coin_separator();
    // The flags for GPUs come second, since their lists follow the selected GPUs.
    for (const bool for_gpus : {false, true}) {
      for (const Argument& argument : line_.arguments) {
        if (argument.value.is_null()) refuse(argument.value, "needs a value");
        if (argument.rows.empty() && !for_gpus) keep(argument);
        for (const ImportedFlag* row : argument.rows) {
          if (is_in(gpu_table(), row->becomes) == for_gpus) take(*row, argument.value);
        }
      }
    }
    if (const Argument* modes = line_.find("dual-mode")) read_dual_modes(modes->value);
    coins_.append_to(words_, to_);
    if (has_any(xmrig_amd_, {"launch", "strided_index", "mem_chunk"})) {
      if (selected_.empty()) words_.emplace_back("--devices=*/0");
      import_xmrig_amd_lists(xmrig_amd_, to_);
    }
    ImportedObject cgminer(cgminer_, to_.remarks);
    import_cgminer_gpus(cgminer, to_);
    if (cgminer_.find("intensity") && !line_.find("--algo --coin --config")) {
      to_.remarks.notices.push_back(
          fmt::format("-I is cgminer's flag, so the algorithm is {}", cgminer_algorithm));
      words_.insert(words_.begin(), fmt::format("--algo={}", cgminer_algorithm));
    }
    if (std::ranges::any_of(to_.gpus, [](const Json& entry) { return entry.find("vendor") != nullptr; }))
      to_.remarks.notices.emplace_back(
          "as in that miner, clocks, power limits and fans are set on NVIDIA GPUs only");
    return {words_, to_.finish_gpus()};
  }

 private:
  enum class Separator : std::uint8_t {
    none,
    semicolon,       // --algorithm A;B --pool P;Q
    count,           // --algorithm A --algorithm B --pool P --pool Q
    algorithm_flag,  // --algorithm A --pool P --algorithm B --pool Q
  };

  template <class Owner>
  static bool is_in(const Table<Owner>& table, std::string_view flag) {
    return row_of(table, {std::string(flag), {}}) != nullptr;
  }
  bool is_for_pool_list(std::string_view flag) const {
    return miner_.is_closed_source() && is_in(pool_table(), flag);
  }

  void keep(const Argument& own) {
    if (is_for_pool_list(own.meaning))
      return coins_[coin_].pools.add(own.meaning, {own.words, own.value, false});
    if (own.meaning == "--devices") selected_ = DeviceList::read(own.value);
    words_.insert(words_.end(), own.words.begin(), own.words.end());
  }

  // SRBMiner has three ways to say which of two algorithms a flag is for.
  void find_coin_separator() {
    if (!miner_.has_pool_lists) return;
    std::set<std::string> names;
    std::size_t algorithms = 0, ahead_of_pools = 0, gpu_lists = 0, urls = 0;
    for (const Argument& it : line_.arguments) {
      urls += it.meaning == "--url" ? 1 : 0;
      gpu_lists += it.name() == "--gpu-id" ? 1 : 0;
      if (it.meaning != "--algo") continue;
      if (it.value.scalar().find(';') != std::string::npos) separator_ = Separator::semicolon;
      names.insert(lower_case(it.value.scalar()));
      ++algorithms;
      ahead_of_pools += urls + gpu_lists == 0 ? 1 : 0;
    }
    if (separator_ == Separator::none && algorithms > 1 && (names.size() > 1 || gpu_lists > 1))
      separator_ = ahead_of_pools > 1 ? Separator::count : Separator::algorithm_flag;
  }

  // Finds the coin that a value is for.
  void take(const ImportedFlag& row, const Json& value) {
    const std::string& text = value.scalar();
    const bool is_algorithm = row.becomes == "--algo" && miner_.is_closed_source();
    if (miner_.is_closed_source() && (text.starts_with("[1]") || text.starts_with("[2]")))  // Rigel's way.
      return take(row, value.with_text(text.substr(3)), text[1] == '1' ? 0 : 1);
    const bool is_list_of_gpus = row.becomes == "--devices" && miner_.is_closed_source();
    const bool is_for_a_coin = is_algorithm || is_list_of_gpus || is_for_pool_list(row.becomes);
    if (is_for_a_coin && separator_ == Separator::semicolon && value.string()) {
      for (std::size_t coin = 0; const std::string& part : split_at_unescaped(text, ';'))
        take(row, value.with_text(part), coin++);
      return;
    }
    if (is_for_a_coin && separator_ == Separator::count) return take(row, value, times_given_[&row]++);
    if (is_algorithm && separator_ == Separator::algorithm_flag) coin_ = times_given_[&row]++;
    take(row, value, std::max(row.coin, is_for_a_coin ? coin_ : 0));
  }

  void take(const ImportedFlag& row, const Json& value, std::size_t coin) {
    if (coin > 1)
      refuse(value,
             "sluice reads two algorithms at most from this miner's flags; for more, use --pool-devices");
    if (row.action == ImportedFlag::Action::algorithm)
      return coins_.name(coin, {std::string(row.becomes), value});
    if (is_for_pool_list(row.becomes)) return take_for_pools(row, value, coins_[coin].pools);
    if (row.becomes == "--devices" && (coin > 0 || separator_ != Separator::none)) {
      coins_[coin].gpus = read_gpu_list(value);
      if (coin == 0) selected_ = coins_[coin].gpus;
      return;
    }
    if (coin > 0) refuse(value, "both coins of a GPU share this setting, so give it without [2]");
    if (is_in(gpu_table(), row.becomes)) return take_for_gpus(row, value);
    for (const GivenFlag& flag : convert(row, value)) {
      // A command goes first, and so does a default such as "--http-port=21550", so that later flags win.
      const bool goes_first = !flag.key.starts_with('-') || flag.key.find('=') != std::string::npos;
      for (const std::string& word : words_of(flag))
        words_.insert(goes_first ? words_.begin() : words_.end(), word);
    }
  }

  void take_for_pools(const ImportedFlag& row, const Json& value, PoolList& pools) {
    const char separator = row.becomes == "--pass" ? '!' : ',';
    const Words items =
        miner_.has_pool_lists ? split_at_unescaped(value.scalar(), separator) : Words{value.scalar()};
    for (std::size_t position = 0; position < items.size(); ++position) {
      const std::string item = miner_.has_pool_lists ? unescaped(items[position]) : items[position];
      for (const GivenFlag& flag : convert(row, value.with_text(item)))
        pools.add(flag.key, {words_of(flag), value, true, position}, items.size() > 1);
    }
  }

  void take_for_gpus(const ImportedFlag& row, const Json& list) {
    const Argument* const sensor = line_.find("sensor");
    std::vector<Json> items = comma_list(list);
    // SRBMiner's overclock is for the first algorithm, and the second may have GPUs of its own.
    const bool is_for_all =
        items.size() == 1 && (selected_.empty() || coins_[1].gpus.empty() || row.becomes.ends_with("-temp"));
    if (items.size() == 1 && !is_for_all) items = std::vector(selected_.size(), items.front());
    for (std::size_t position = 0; position < items.size(); ++position) {
      if (items[position].scalar() == miner_.skip || items[position].scalar() == "_") continue;
      for (auto [flag, value] : convert(row, items[position])) {
        const bool is_temperature_limit = flag.ends_with("-temp");
        if (is_temperature_limit && sensor && lower_case(sensor->value.scalar()) == "memory")
          flag.insert(2, "memory-");
        const std::string gpu = is_for_all ? "all" : gpu_at(position, items.size(), list);
        Json entry = gpu_entry(list.with_text(gpu), {}).set(row_of(gpu_table(), {flag, {}})->key, value);
        // All these miners set clocks, power limits and fans on NVIDIA's GPUs only.
        to_.gpus.push_back(is_temperature_limit ? entry : entry.set("vendor", "NVIDIA"));
      }
    }
  }

  // T-Rex's and Rigel's list of a1, a2 and a12, each of which may have a balance after a colon.
  void read_dual_modes(const Json& list) {
    const std::vector<Json> items = comma_list(list);
    for (std::size_t position = 0; position < items.size(); ++position) {
      const std::string text = lower_case(items[position].scalar());
      const std::string mode = text.substr(0, text.find(':'));
      if (!is_one_of(mode, "a1 a2 a12 _")) expected(items[position], "a1, a2, a12 or _ for each GPU");
      if (mode != text) to_.remarks.idle.push_back(list.origin() + "'s balance");
      const Json gpu = list.with_text(items.size() == 1 ? "all" : gpu_at(position, items.size(), list));
      coins_.set_mode(gpu, mode == "a1"   ? std::optional(0U)
                           : mode == "a2" ? std::optional(1U)
                                          : std::nullopt);
    }
  }

  std::vector<DeviceRef> read_gpu_list(const Json& list) const {
    Json gpus = Json::array();
    for (const Json& item : comma_list(list)) gpus.push(item.with_text(gpu_named(item.scalar())));
    return DeviceList::read(gpus.from(list.origin()));
  }

  // The GPU that an item of a list is for.
  std::string gpu_at(std::size_t position, std::size_t count, const Json& list) const {
    if (std::ranges::any_of(selected_, names_many))
      refuse(list, "a list needs to know the order of the GPUs, so select each by its number");
    if (selected_.empty() || (miner_.lists_may_follow_all && count != selected_.size()))
      return fmt::format("{}{}", miner_.gpu_prefix, position);
    if (position >= selected_.size()) refuse(list, "has more values than there are selected GPUs");
    return to_text(selected_[position]);
  }

  Flags convert(const ImportedFlag& row, const Json& typed) {
    using enum ImportedFlag::Action;
    const Json value = replace_value(typed, row.replacements, row.takes == ImportedFlag::Takes::choice);
    if (value.is_null()) return {};
    const GivenFlag flag{std::string(row.becomes), value};
    // clang-format off
    switch (row.action) {
      case rename: return {{flag.key, row.needs_value() ? value : Json(read_switch(row, value))}};
      case api_address: return read_api_address(value);
      case gpu_selection: return select_gpus(value);
      case power_limit: return {read_power_limit(flag)};
      case fan: return {value.scalar().starts_with('t') ? read_fan_target(value) : flag};
      case temperature_ranges: return read_temperature_ranges(value);
      case cgminer_key: cgminer_.set(flag.key, value); break;
      case xmrig_amd_list: xmrig_amd_.set(flag.key, value); break;
      case algorithm: case drop: break;
      case drop_with_notice: to_.remarks.idle.push_back(value.origin()); break;
      case drop_with_warning: to_.remarks.hardware.push_back(value.origin()); break;
      case reject: refuse(value, row.becomes);
    }
    // clang-format on
    return {};
  }

  // [ADDRESS:]PORT, where port 0 is off.
  Flags read_api_address(const Json& value) {
    const std::size_t colon = value.scalar().rfind(':');
    Flags flags{{"--http-port", value.with_text(value.scalar().substr(colon + 1))}};
    if (flags[0].value.scalar() == "0") return {};
    to_.remarks.notices.push_back(value.origin() + " serves sluice's own API, which has XMRig's format");
    if (colon != std::string::npos)
      flags.push_back({"--http-host", value.with_text(value.scalar().substr(0, colon))});
    return flags;
  }

  Flags select_gpus(const Json& value) {
    if (const std::string_view prefix = "--disable-gpu-"; value.origin().starts_with(prefix)) {
      to_.gpus.push_back(gpu_entry("all", value.origin().substr(prefix.size())).set("enabled", false));
      return {};
    }
    // The open source miners count within a platform, and their flags add up.
    Json gpus = miner_.is_closed_source() ? Json() : DeviceList::write(selected_);
    const std::string_view platform = value.origin() == "--cuda-devices" ? "NVIDIA" : "*";
    for (const Json& item : miner_.is_closed_source() ? comma_list(value) : within_platform(platform, value))
      gpus.push(item.with_text(gpu_named(item.scalar())));
    if (gpus.is_null()) return {};
    selected_ = DeviceList::read(gpus);
    return {{"--devices", value.with_text(selected_.empty() ? "all" : to_text(selected_))}};
  }

  // Takes a number, a vendor, or lolMiner's decimal BUS:SLOT.
  std::string gpu_named(const std::string& word) const {
    const auto parts = split(word, ':');
    const auto first = parse_whole(parts.front());
    const auto last = parse_whole(parts.back());
    if (first && last)
      return parts.size() == 2 ? fmt::format("{:02x}:{:02x}.0", *first, *last)
                               : std::string(miner_.gpu_prefix) + word;
    return is_one_of(lower_case(word), "amd nvidia") ? lower_case(word) + "/all" : word;
  }

  // T-Rex's is a percentage on Windows, and watts elsewhere.
  GivenFlag read_power_limit(const GivenFlag& flag) {
    const auto amount = whole_of(flag.value);
    if (amount && line_.is_from_windows) return {flag.key, flag.value.with_text(fmt::format("{}%", *amount))};
    if (amount && *amount <= 100) {
      to_.remarks.notices.push_back(
          fmt::format("{0} {1} is in watts here; if the command line comes from Windows, write {1}%",
                      flag.value.origin(), *amount));
    }
    return flag;
  }

  // T-Rex's "t:65" or "t:65[MIN-MAX]", or Rigel's "t:[CORE;VRAM][START;MIN-MAX]" with _ for what is left out.
  GivenFlag read_fan_target(const Json& value) {
    const std::string_view text = value.scalar();
    const std::string_view rest = text.substr(text.find(':') + 1);
    const std::string_view target = bracketed(text, "t:[").value_or(rest.substr(0, rest.find('[')));
    const auto targets = split(target, ';');
    if (!text.starts_with("t:") || (targets.size() > 1 && targets[1] != "_")) {
      refuse(value,
             "sluice controls the fans by the core temperature only. Give a target for the core, and protect "
             "the VRAM with --memory-pause-temp");
    }
    if (rest.find_first_of("0123456789", target.size() + 1) != std::string_view::npos)
      to_.remarks.hardware.push_back(value.origin() + "'s range of speeds");
    return {"--fan-target", value.with_text(targets[0])};
  }

  const MinerCommandLine& line_;
  const ImportedMiner& miner_;
  ImportedSettings to_;
  Words words_;
  CoinList coins_;
  Separator separator_ = Separator::none;
  std::size_t coin_ = 0;  // That of the last algorithm flag.
  std::map<const ImportedFlag*, std::size_t> times_given_;
  std::vector<DeviceRef> selected_;
  Json cgminer_ = Json::object();
  Json xmrig_amd_ = Json::object();
};

}  // namespace

const Argument* MinerCommandLine::find(std::string_view meanings) const {
  const auto last = std::find_if(arguments.rbegin(), arguments.rend(),
                                 [&](const Argument& it) { return is_one_of(it.meaning, meanings); });
  return last == arguments.rend() ? nullptr : &*last;
}

ImportedArguments translate(const MinerCommandLine& line, Remarks& remarks) {
  return Translator(line, remarks).run();
}

}  // namespace sluice::config
