#include "config/import/miners.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <string>
#include <system_error>

#include "base/text.h"
#include "config/file.h"
#include "config/formats.h"

namespace sluice::config {
namespace {

using Flags = std::vector<GivenFlag>;

constexpr unsigned t_rex = 1;
constexpr unsigned rigel = 2;
constexpr unsigned lol = 4;
constexpr unsigned srb = 8;

std::optional<bool> on_or_off_of(std::string_view word) {
  const std::string lower = lower_case(word);
  if (lower == "on" || lower == "true" || lower == "1") return true;
  if (lower == "off" || lower == "false" || lower == "0") return false;
  return std::nullopt;
}

GivenFlag flag_of(std::string_view name, const FlagValue& typed, std::string_view text) {
  return {std::string(name), typed.value.with_text(text)};
}

// What stands between `opening` and the next closing bracket.
std::optional<std::string_view> bracketed(std::string_view text, std::string_view opening) {
  const std::size_t start = text.find(opening);
  const std::size_t end = text.find(']', start);
  if (end == std::string_view::npos) return std::nullopt;
  return text.substr(start + opening.size(), end - start - opening.size());
}

Flags as_typed(const FlagValue& typed) {
  return {{std::string(typed.becomes), typed.value}};
}

Flags as_switch(const FlagValue& typed) {
  const auto is_on = on_or_off_of(typed.value.scalar());
  if (!is_on) expected(typed.value, "on or off");
  return {flag_of(typed.becomes, typed, *is_on != typed.becomes.starts_with("--no-") ? "true" : "false")};
}

// `becomes` is a whole flag, with its value after a blank.
Flags when_on(const FlagValue& typed) {
  if (on_or_off_of(typed.value.scalar()) != true) return {};
  const auto parts = split(typed.becomes, ' ');
  return {flag_of(parts[0], typed, parts.size() > 1 ? parts[1] : "true")};
}

// `becomes` is a flag, and then each word with what it means there: "--flag theirs=ours other=".
Flags by_word(const FlagValue& typed) {
  const auto parts = split(typed.becomes, ' ');
  std::vector<std::string> words;
  for (const std::string_view part : std::span(parts).subspan(1)) {
    const auto sides = split(part, '=');
    if (lower_case(typed.value.scalar()) == sides[0])
      return sides[1].empty() ? Flags() : Flags{flag_of(parts[0], typed, sides[1])};
    words.emplace_back(sides[0]);
  }
  expected(typed.value, join(words, " or "));
}

Flags unneeded(const FlagValue&) {
  return {};
}

Flags dropped(const FlagValue& typed) {
  typed.remarks.idle.push_back(typed.value.origin());
  return {};
}

Flags dropped_hardware(const FlagValue& typed) {
  typed.remarks.hardware.push_back(typed.value.origin());
  return {};
}

Flags refused(const FlagValue& typed) {
  refuse(typed.value, typed.becomes);
}

Flags second_algorithm(const FlagValue& typed) {
  refuse(
      typed.value,
      "a card mines one algorithm at a time, so remove the second and its pool; --pool-devices gives other "
      "cards another coin");
}

Flags first_algorithm(const FlagValue& typed) {
  const std::string& names = typed.value.scalar();
  const std::size_t separator = names.find_first_of("+;");
  if (separator == std::string::npos) return as_typed(typed);
  const Json second = Json(names).from(typed.value.origin() + ' ' + in_quotes(names.substr(separator + 1)));
  return second_algorithm({second, "", typed.miner, typed.is_on_windows, typed.remarks});
}

// Indexes, a vendor, or decimal BUS:SLOT.
Flags gpu_selection(const FlagValue& typed) {
  std::vector<std::string> gpus;
  for (const std::string_view item : split(typed.value.scalar(), ',')) {
    const std::string word = lower_case(trim(item));
    const auto place = split(word, ':');
    const auto bus = parse_whole(place.front());
    const auto slot = parse_whole(place.back());
    if (place.size() == 2 && bus && slot) {
      gpus.push_back(fmt::format("{:02x}:{:02x}.0", *bus, *slot));
    } else if (word == "amd" || word == "nvidia") {
      gpus.push_back(word + "/all");
    } else {
      gpus.push_back(parse_whole(word) ? std::string(typed.miner.numbering) + word : word);
    }
  }
  return {flag_of(typed.becomes, typed, join(gpus, ","))};
}

// [ADDRESS:]PORT, where port 0 is off.
Flags api_address(const FlagValue& typed) {
  const std::string& text = typed.value.scalar();
  const std::size_t colon = text.rfind(':');
  const std::string port = text.substr(colon + 1);
  if (port == "0") return {};
  typed.remarks.notices.push_back(typed.value.origin() +
                                  " serves sluice's own API, which has XMRig's format");
  Flags flags{flag_of("--http-port", typed, port)};
  if (colon != std::string::npos) flags.push_back(flag_of("--http-host", typed, text.substr(0, colon)));
  return flags;
}

Flags watts_or_percent(const FlagValue& typed) {
  const auto amount = whole_of(typed.value);
  if (amount && typed.is_on_windows) return {flag_of(typed.becomes, typed, fmt::format("{}%", *amount))};
  if (amount && *amount <= 100) {
    typed.remarks.notices.push_back(
        fmt::format("{0} {1} is in watts here; if the line comes from Windows, write {1}%",
                    typed.value.origin(), *amount));
  }
  return as_typed(typed);
}

// X gives it back to the driver, as sluice does with whatever is not asked for.
Flags unless_reset(const FlagValue& typed) {
  return lower_case(typed.value.scalar()) == "x" ? Flags() : as_typed(typed);
}

Flags unless_zero(const FlagValue& typed) {
  return whole_of(typed.value) == 0U ? Flags() : as_typed(typed);
}

Flags x_for_never(const FlagValue& typed) {
  return lower_case(typed.value.scalar()) == "x" ? Flags{flag_of(typed.becomes, typed, "0")}
                                                 : as_typed(typed);
}

// lolMiner's restart scripts wait for the status 42.
Flags watchdog_action(const FlagValue& typed) {
  Flags flags = by_word(typed);
  if (lower_case(typed.value.scalar()) == "exit")
    flags.push_back(flag_of("--gpu-failure-status", typed, "42"));
  return flags;
}

// "70", "t:65", "t:65[LEAST-MOST]", or "t:[CORE;MEMORY][START;LEAST-MOST]" with _ for what is left out.
Flags fan_or_target(const FlagValue& typed) {
  const std::string& text = typed.value.scalar();
  if (!text.starts_with('t')) return unless_reset(typed);
  const std::string_view rest = std::string_view(text).substr(text.find(':') + 1);
  const std::string_view target = bracketed(text, "t:[").value_or(rest.substr(0, rest.find('[')));
  const auto targets = split(target, ';');
  if (!text.starts_with("t:") || (targets.size() > 1 && targets[1] != "_")) {
    refuse(typed.value,
           "sluice steers fans by the core's temperature only; give that, and guard the memory with "
           "--memory-pause-temp");
  }
  if (rest.find_first_of("0123456789", target.size() + 1) != std::string_view::npos)
    typed.remarks.hardware.push_back(typed.value.origin() + "'s range of speeds");
  return {flag_of("--fan-target", typed, targets[0])};
}

// "tc[60-75]tm[90-104]": the core's and the memory's, each with where it resumes first.
Flags temperature_ranges(const FlagValue& typed) {
  Flags flags;
  std::size_t understood = 0;
  for (const auto& [opening, of] : {std::pair{"tc[", "--"}, std::pair{"tm[", "--memory-"}}) {
    const auto range = bracketed(typed.value.scalar(), opening);
    const auto ends = split(range.value_or(""), '-');
    if (!range || ends.size() != 2) continue;
    understood += range->size() + 4;
    flags.push_back(flag_of(fmt::format("{}resume-temp", of), typed, ends[0]));
    flags.push_back(flag_of(fmt::format("{}pause-temp", of), typed, ends[1]));
  }
  if (understood != typed.value.scalar().size()) expected(typed.value, "limits such as tc[60-75]tm[90-104]");
  return flags;
}

Flags sensor_choice(const FlagValue& typed) {
  const std::string sensor = lower_case(typed.value.scalar());
  if (sensor != "edge" && sensor != "memory")
    expected(typed.value, "edge or memory, the two that sluice limits");
  return sensor == "memory" ? as_typed(typed) : Flags();
}

Sign theirs_if(bool condition) {
  return condition ? Sign::theirs : Sign::none;
}

Sign if_no_numbers(std::string_view value) {
  return theirs_if(value.find_first_not_of("0123456789,_ ") != std::string_view::npos);
}

Sign if_zero(std::string_view value) {
  return theirs_if(value == "0");
}

Sign if_starred(std::string_view value) {
  return theirs_if(value.find('*') != std::string_view::npos);
}

Sign if_escaped(std::string_view value) {
  return theirs_if(value.find("#;") != std::string_view::npos || value.find("#!") != std::string_view::npos);
}

Sign if_given(std::string_view value) {
  return theirs_if(!value.empty());
}

Sign if_several(std::string_view value) {
  return theirs_if(value.find_first_of("+;") != std::string_view::npos);
}

Sign if_list(std::string_view value) {
  return theirs_if(value.find(',') != std::string_view::npos);
}

Sign if_vendor(std::string_view value) {
  return theirs_if(lower_case(value) == "amd" || lower_case(value) == "nvidia");
}

Sign if_address(std::string_view value) {
  const std::size_t colon = value.rfind(':');
  if (colon == std::string_view::npos || !parse_whole(value.substr(colon + 1))) return Sign::none;
  // Beside a config file, "rig:1234" is more likely the password of its pools.
  const bool has_domain = value.find('.') < colon && value.find_first_of("@=") == std::string_view::npos;
  return theirs_if(has_domain || !default_file());
}

Sign if_coin(std::string_view value) {
  std::error_code unknown;
  return std::filesystem::exists(value, unknown) ? Sign::ours : theirs_if(find_coin(value) != nullptr);
}

}  // namespace

bool is_on_or_off(std::string_view word) {
  return std::ranges::all_of(split(word, ','),
                             [](std::string_view it) { return on_or_off_of(it).has_value(); });
}

std::span<const ImportedMiner> rivals() {
  static constexpr auto table = std::to_array<ImportedMiner>({
      {.bit = t_rex, .name = "t-rex", .title = "T-Rex", .skips = "0", .numbering = "nvidia:"},
      {.bit = rigel, .name = "rigel", .title = "Rigel", .skips = "_", .numbering = "nvidia:"},
      {.bit = lol, .name = "lolminer", .title = "lolMiner", .skips = "*", .lists_may_follow_all = true},
      {.bit = srb,
       .name = "srbminer",
       .title = "SRBMiner",
       .skips = "_",
       .numbering = "amd-first:",
       .joins_pools = true},
  });
  return table;
}

std::span<const ImportedFlag> miner_flags() {
  using enum ImportedFlag::Takes;
  constexpr unsigned all = t_rex | rigel | lol | srb;
  constexpr std::string_view own_file = "sluice does not read that miner's files; give its settings as flags";
  // clang-format off
  static constexpr auto table = std::to_array<ImportedFlag>({
      // What to mine
      {"-a", all, value, "--algo", first_algorithm, if_several},
      {"--algo", t_rex | lol, value, "--algo", first_algorithm, if_several},
      {"--algorithm", rigel | srb, value, "--algo", first_algorithm},
      {"--algorithm-gpu", srb, value, "--algo", first_algorithm},
      {"--coin", t_rex | rigel | lol, value, "--coin", first_algorithm, if_several},
      {"-c", lol, value, "--coin", first_algorithm, if_coin},
      {"--dual-algo --dual-algo-mode --url2 --user2 --pass2 --worker2", t_rex, value, "", second_algorithm},
      {"--dual-mode", rigel, value, "", second_algorithm},
      {"--dualmode --dualpool --dualuser --dualpass --dualdevices", lol, value, "", second_algorithm},
      {"--algorithm-cpu", srb, value, "sluice mines only on GPUs, so remove the CPU's algorithm and its pool", refused},

      // Pools
      {"-o --url", t_rex | rigel, value, "--url", as_typed},
      {"-p", lol, value, "--url", as_typed, if_address},
      {"--pool", lol, value, "--url", as_typed},
      {"-o --pool", srb, value, "--url", as_typed, if_list},
      {"-u", all, value, "--user", as_typed},
      {"--user", t_rex | lol, value, "--user", as_typed},
      {"--username", rigel, value, "--user", as_typed},
      {"--wallet", srb, value, "--user", as_typed},
      {"-p", t_rex | rigel | srb, value, "--pass", as_typed},
      {"--pass", t_rex | lol, value, "--pass", as_typed},
      {"--password", rigel, value, "--pass", as_typed},
      {"--password", srb, value, "--pass", as_typed, if_escaped},
      {"-w", t_rex | rigel, value, "--worker", as_typed, if_no_numbers},
      {"--worker", all, value, "--worker", as_typed},
      {"--tls", lol | srb, on_or_off, "--tls", as_switch, if_given},
      {"--no-strict-ssl", t_rex | rigel, nothing, "--no-tls-verify", as_switch},
      {"--ethstratum", lol, value, "--dialect ethproxy=eth-proxy ethv1=ethereum-stratum", by_word},
      {"--esm", srb, value, "--dialect 0=eth-proxy 1=ethereum-stratum 2=ethereum-stratum", by_word},
      {"--nicehash", srb, on_or_off, "--nicehash", as_switch, if_given},
      {"--keepalive", lol | srb, on_or_off, "", unneeded, if_given},
      {"--proxy", t_rex | rigel | srb, value, "--proxy", as_typed},
      {"--socks5", lol, value, "--proxy", as_typed},
      {"--retry-time", srb, value, "--retry-pause", unless_zero},
      {"--give-up-limit", srb, value, "--retries", unless_zero},

      // GPUs
      {"-d --devices", t_rex | rigel, value, "--devices", gpu_selection},
      {"--devices", lol, value, "--devices", gpu_selection, if_vendor},
      {"--devicesbypcie", lol, on_or_off, "", unneeded},
      {"--gpu-id", srb, value, "--devices", gpu_selection},
      {"--disable-gpu-amd", srb, nothing, "--without-vendor AMD", when_on},
      {"--disable-gpu-nvidia", srb, nothing, "--without-vendor NVIDIA", when_on},
      {"--disable-gpu-intel", srb, nothing, "--without-vendor Intel", when_on},
      {"--pl", t_rex, value, "--power-limit", watts_or_percent},
      {"--pl", rigel | lol, value, "--power-limit", as_typed},
      {"--gpu-plimit --gpu-plimit0", srb, value, "--power-limit", as_typed},
      {"--cclock", t_rex | rigel, value, "--core-offset", as_typed},
      {"--coff", lol, value, "--core-offset", as_typed},
      {"--gpu-coffset --gpu-coffset0", srb, value, "--core-offset", as_typed},
      {"--mclock", t_rex | rigel, value, "--memory-offset", as_typed},
      {"--moff", lol, value, "--memory-offset", as_typed},
      {"--gpu-moffset --gpu-moffset0", srb, value, "--memory-offset", as_typed},
      {"--lock-cclock", t_rex | rigel, value, "--core-clock", unless_reset},
      {"--cclk", lol, value, "--core-clock", as_typed},
      {"--gpu-cclock --gpu-cclock0", srb, value, "--core-clock", as_typed},
      {"--lock-mclock", rigel, value, "--memory-clock", unless_reset},
      {"--mclk", lol, value, "--memory-clock", as_typed},
      {"--gpu-mclock --gpu-mclock0", srb, value, "--memory-clock", as_typed},
      {"--fan", t_rex, value, "--fan", fan_or_target, if_no_numbers},
      {"--fan-control", rigel, value, "--fan", fan_or_target},
      {"--fan", lol, value, "--fan", as_typed, if_starred},
      {"--gpu-fan --gpu-fan0", srb, value, "--fan", as_typed},
      {"--temperature-limit", t_rex, value, "--pause-temp", as_typed},
      {"--temperature-start", t_rex, value, "--resume-temp", as_typed},
      {"--temp-limit", rigel, value, "--pause-temp", temperature_ranges},
      {"--tstop", lol, value, "--pause-temp", as_typed},
      {"--tstart", lol, value, "--resume-temp", as_typed},
      {"--tmode", lol, value, limits_are_for_memory, sensor_choice},
      {"--gpu-off-temperature", srb, value, "--pause-temp", as_typed},
      {"--cv --lock-cv --mt", t_rex, value, "", dropped_hardware},
      {"--mt", rigel, value, "", dropped_hardware},

      // The API, the log and the watchdog
      {"--api-bind-http", t_rex, value, "", api_address},
      {"--api-bind", rigel, value, "", api_address},
      {"--apiport", lol, value, "", api_address},
      {"--apihost", lol, value, "--http-host", as_typed},
      {"--api-port", srb, value, "", api_address},
      {"--api-enable", srb, nothing, "--http-port 21550", when_on},
      {"-l --log-path", t_rex, value, "--log-file", as_typed},
      {"-l --log-file", rigel, value, "--log-file", as_typed},
      {"--log-file", srb, value, "--log-file", as_typed},
      {"--logfile", lol, value, "--log-file", as_typed},
      {"--log", lol, on_or_off, "--log-file sluice.log", when_on},
      {"--gpu-report-interval", t_rex, value, "--print-time", as_typed},
      {"--stats-interval", rigel, value, "--print-time", x_for_never},
      {"--longstats", lol, value, "--print-time", as_typed},
      {"--no-colour", rigel, nothing, "--no-color", as_switch},
      {"--nocolor", lol, on_or_off, "--no-color", as_switch},
      {"--watchdog", lol, value, "--on-gpu-failure exit=exit script=exit off=continue", watchdog_action},
      {"--time-limit", t_rex, value, "--time-limit", unless_zero, if_zero},
      {"-T", t_rex, value, "--timeout", as_typed},
      {"--devices-info", t_rex, nothing, "--print-platforms", as_switch},
      {"--list-devices", rigel | lol | srb, nothing, "--print-platforms", as_switch},
      {"-v", lol, nothing, "--version", as_switch},
      {"-B", t_rex, nothing, "for a benchmark, run sluice bench", refused},
      {"--json", lol, value, own_file, refused},

      // What only their own kernels and screens need
      {"--no-watchdog", t_rex | rigel, nothing, "", dropped},
      {"--no-sni --no-new-block-info --validate-shares -q --quiet", t_rex, nothing, "", dropped},
      {"-i --intensity --kernel -N --lhr-tune --dag-build-mode --api-bind-telnet --cpu-priority", t_rex, value, "", dropped},
      {"--no-tui --cpu-check --log-network --long-timestamps", rigel, nothing, "", dropped},
      {"--kernel --dag-reset-mclock --hashrate-avg", rigel, value, "", dropped},
      {"--lhrtune --shortstats --digits --connectattempts --dns-over-https", lol, value, "", dropped},
      {"--disable-dag-verify", lol, on_or_off, "", dropped},
      {"--disable-cpu --gpu-reset-oc", srb, nothing, "", unneeded},
      {"--extended-log --disable-worker-watchdog --autotune-no-load --disable-startup-monitor", srb, nothing, "", dropped},
      {"--gpu-intensity --api-rig-name --log-file-mode", srb, value, "", dropped},
  });
  // clang-format on
  return table;
}

}  // namespace sluice::config
