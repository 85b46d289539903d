#include "config/tables.h"

#include <cctype>
#include <utility>

#include "config/formats.h"
#include "config/lists.h"
#include "config/wallets.h"
#include "crypto/wallet.h"

namespace sluice::config {
namespace {

using enum Command;

constexpr std::uint64_t largest_exact = std::uint64_t{1} << 53;  // As a JSON number.
constexpr std::string_view files_heading = "Config files and other miners";

// within(&A::b)(format, &B::c) is the field a.b.c.
template <class... Outer>
constexpr auto within(Outer... outer) {
  return [=](const auto& format, auto member) { return field(format, outer..., member); };
}

constexpr auto in_config = within(&Draft::config);
constexpr auto in_network = within(&Draft::config, &Config::network);
constexpr auto in_devices = within(&Draft::config, &Config::devices);
constexpr auto in_http = within(&Draft::config, &Config::http);
constexpr auto in_log = within(&Draft::config, &Config::log);
constexpr auto in_profit = within(&Draft::config, &Config::profit);
constexpr auto in_pool = within(&PoolEntry::settings);
constexpr auto in_tls = within(&PoolEntry::settings, &PoolSettings::tls);
constexpr auto in_kernel = within(&GpuEntry::settings);
constexpr auto in_gpu = within(&GpuEntry::gpu);

// A port asks for the API, unless "enabled" says otherwise.
Field<Draft> http_section() {
  return {.read =
              [](Draft& draft, const Json& value) {
                if (whole_of(value["port"]).value_or(0) != 0) draft.config.http.enabled = true;
                read_object(http_table(), value, draft);
              },
          .write = [](const Draft& draft) { return write_object(http_table(), draft); }};
}

// The flags add up, and together replace the sources of a file.
void add_price_sources(Draft& draft, const Json& value) {
  std::vector<PriceSource>& sources = draft.config.profit.sources;
  if (!std::exchange(draft.has_prices_flag, true)) sources.clear();
  for (const PriceSource& source : PriceSources::read(value)) sources.push_back(source);
}

Field<PoolEntry> url() {
  return {.read = [](PoolEntry& entry, const Json& value) { entry.url = Url::read(value); },
          .write = [](const PoolEntry& entry) { return Url::write(entry.settings); }};
}

// "algo" and "coin" keep each other in step.
template <class Owner, class Chooser>
Field<Owner> algorithm_of(Chooser Owner::*chooser) {
  return {.read = [=](Owner& owner, const Json& value) { choose_algorithm(owner.*chooser, value); },
          .write = [=](const Owner& owner) { return AlgorithmName::write((owner.*chooser).algorithm); }};
}

template <class Owner, class Chooser>
Field<Owner> coin_of(Chooser Owner::*chooser) {
  return {.read = [=](Owner& owner, const Json& value) { choose_coin(owner.*chooser, value); },
          .write = [=](const Owner& owner) { return CoinName::write((owner.*chooser).coin); }};
}

void read_user_and_password(PoolEntry& entry, const Json& value) {
  const std::string text = Text::read(value);
  // Some wallets, such as cfx:..., have a colon of their own.
  const auto colon = text.find(':', looks_like_wallet(text) ? address_in(text).size() : 0);
  if (colon == std::string::npos) refuse(value, "expected USER:PASSWORD");
  entry.settings.user = Wallet::read(value.with_text(text.substr(0, colon)));
  entry.settings.password = text.substr(colon + 1);
}

Field<PoolEntry> variant() {
  return {
      .read = [](PoolEntry& entry, const Json& value) { entry.variant = value; },
      .write = [](const PoolEntry& entry) { return entry.settings.auto_variant ? Json("auto") : Json(); }};
}

// Asking for the check asks for TLS, so it is not printed for a plain connection.
Field<PoolEntry> tls_verify() {
  return {.read =
              [](PoolEntry& entry, const Json& value) {
                entry.settings.tls.verify = Switch::read(value);
                entry.asks_for_trust = entry.settings.tls.verify;
              },
          .write =
              [](const PoolEntry& entry) {
                const TlsSettings& settings = entry.settings.tls;
                return settings.is_on() || !settings.verify ? Json(settings.verify) : Json();
              }};
}

// "index" and "platform" make one DeviceRef.
Field<GpuEntry> index() {
  return {
      .read = field(Device{}, &GpuEntry::device).read, .write = [](const GpuEntry& entry) {
        const auto* place = std::get_if<PlatformPlace>(&entry.device);
        return Device::write(!place ? entry.device : place->index ? DeviceRef(*place->index) : EveryDevice{});
      }};
}

Field<GpuEntry> platform() {
  return {.read =
              [](GpuEntry& entry, const Json& value) {
                const auto name = Name::read(value);
                if (name) entry.device = Device::read(value.with_text(*name + '/' + to_text(entry.device)));
              },
          .write =
              [](const GpuEntry& entry) {
                const auto* place = std::get_if<PlatformPlace>(&entry.device);
                return place ? Json(place->platform) : Json();
              }};
}

}  // namespace

// clang-format off
const Table<Draft>& general_table() {
  static const Table<Draft> table{
      {.heading = choice_heading},
      {"algo", algorithm_of(&Draft::config), {"-a,--algo", "ALGO", "Name an algorithm in place of a coin."}},
      {"coin", coin_of(&Draft::config), {"--coin", "COIN", "Name the coin, such as RVN or ETC, or a pair for dual mining, such as XEL+QTC."}},
      {"pools", {read_pools, write_pools}},
      {"devices", in_devices(DeviceList{}, &DeviceSettings::selected),
       {"--devices", "LIST", "Use only these GPUs. Give indexes or PCI addresses, such as 0,2-4 or 03:00.0."}},
      {"gpus", {read_gpus, write_gpus}},
      {"only-listed", in_devices(Switch{}, &DeviceSettings::only_listed)},
      {"opencl-platform", in_devices(Name{}, &DeviceSettings::platform),
       {"--opencl-platform", "NAME", "Use only this OpenCL platform. Give its index or part of its name."}},
      {"opencl-loader", in_devices(Path{}, &DeviceSettings::loader), {"--opencl-loader", "PATH", "Load this OpenCL library."}},

      {.heading = "Connecting to pools"},
      {"user-agent", field(Name{}, &Draft::user_agent), {"--user-agent", "TEXT", "Tell pools this miner name.", {mine}}},
      {"retries", in_network(Whole{1, 1000}, &NetworkSettings::retries),
       {"-r,--retries", "N", "After N failures in a row, wait longer between retries.", {mine, demo}}},
      {"retry-pause", in_network(Duration{0.01, 3600}, &NetworkSettings::retry_pause),
       {"-R,--retry-pause", "S", "Wait S seconds before trying a failed pool again.", {mine, demo}}},
      {"timeout", in_network(Duration{0.01, 3600}, &NetworkSettings::timeout),
       {"--timeout", "S", "Wait S seconds for a connection or a reply.", {mine, demo}}},

      {.heading = "Starting and watching the GPUs"},
      {"opencl-cache", in_devices(Switch{}, &DeviceSettings::cache),
       {"--opencl-no-cache", "", "Do not keep compiled kernels on disk.", {}, true}},
      {"tuning", in_devices(Switch{}, &DeviceSettings::uses_tuning),
       {"--no-tuning", "", "Ignore the settings that sluice tune has saved, and do not auto-tune.", {}, true}},
      {"auto-tune", in_devices(Switch{}, &DeviceSettings::auto_tunes),
       {"--no-auto-tune", "", "Do not compare the kernels at the first start on a kind of GPU.", {mine}, true}},
      {"on-gpu-failure", in_config(Either{"continue", "exit"}, &Config::exit_on_gpu_failure),
       {"--on-gpu-failure", "ACTION", "When a failed GPU is disabled, either continue or exit.", {mine, demo}}},
      {"gpu-failure-status", in_config(Whole{1, 125}, &Config::gpu_failure_status),
       {"--gpu-failure-status", "N", "Exit with status N, not 3, when failed GPUs end the mining.", {mine, demo}}},
      {"hang-timeout", in_devices(Duration{1, 3600}, &DeviceSettings::hang_timeout),
       {"--hang-timeout", "S", "Give up on a GPU or an OpenCL library that hangs for S seconds."}},
      {"watchdog-time", in_config(Duration{0, 86400}, &Config::watchdog_time),
       {"--watchdog-time", "S", "Restart a GPU after S seconds of a low hashrate or no shares. 0 means never.", {mine, demo}}},
      {"dataset-stagger", in_devices(Duration{0, 300}, &DeviceSettings::dataset_stagger),
       {"--dataset-stagger", "S", "Start the GPUs' DAG builds S seconds apart, to spare the power supply.", {mine, demo, bench}}},
      {"recheck-time", in_devices(Duration{0.1, 86400}, &DeviceSettings::recheck_time)},
      {"sensor-time", in_devices(Duration{0.05, 60}, &DeviceSettings::sensor_time)},

      {.heading = "When to mine"},
      {"pause-on-battery", in_devices(OrSwitch<Whole>{{0, 100}, 100}, &DeviceSettings::pause_on_battery),
       {"--pause-on-battery", "[N]", "Pause when the charger is unplugged (the default on Android), or only at N% charge.", {mine}}},
      {"", in_devices(OrSwitch<Whole>{{0, 100}, 100}, &DeviceSettings::pause_on_battery),
       {"--mine-on-battery", "", "Keep mining when the charger is unplugged.", {mine}, true}},
      {"when-idle", in_devices(Duration{1, 86400}, &DeviceSettings::when_idle),
       {"--when-idle", "S", "Mine only after the keyboard and mouse have been idle for S seconds.", {mine, demo}}},
      {"hours", in_config(HoursOfDay{}, &Config::hours),
       {"--hours", "FROM-TO", "Mine only during these local hours, such as 22:00-07:00.", {mine, demo}}},
      {"time-limit", in_config(Duration{0.1, 1000000000}, &Config::time_limit),
       {"--time-limit", "S", "Exit after S seconds.", {mine, demo}}},
      {"wake-lock", in_config(Switch{}, &Config::wake_lock),
       {"--no-wake-lock", "", "Let Android or Windows sleep while sluice mines.", {mine, demo}, true}},

      {.heading = profit_heading},
      {"prices", in_profit(PriceSources{}, &ProfitSettings::sources)},
      {"", {add_price_sources},
       {"--prices", "SOURCE", "Read the coins' prices from a file, a URL or \"whattomine\". You may give several.", {mine, demo, setup, profit, tune}}},
      {"power-cost", in_profit(Amount{0}, &ProfitSettings::power_cost),
       {"--power-cost", "X", "Count X for each kWh, in the currency of the prices.", {mine, demo, setup, profit, tune}}},
      {"switch", in_profit(Switch{}, &ProfitSettings::switches),
       {"--switch", "", "Let each GPU mine the most profitable of the pools' coins, or a pair of them.", {mine}}},
      {"switch-interval", in_profit(Duration{1, 86400}, &ProfitSettings::switch_interval),
       {"--switch-interval", "S", "Look at the prices every S seconds, and stay on a coin at least as long.", {mine}}},
      {"min-profit", in_profit(Amount{-Amount::max}, &ProfitSettings::min_profit),
       {"--min-profit", "X", "Pause a GPU while its best coin nets less than X a day.", {mine}}},

      {.heading = "The log and alerts"},
      {"on-event", in_config(Path{}, &Config::on_event),
       {"--on-event", "PROGRAM", "Run PROGRAM at each event, such as a failed pool, with SLUICE_EVENT and SLUICE_TEXT set.", {mine, demo}}},
      {"print-time", in_config(Duration{0, 86400}, &Config::print_time),
       {"--print-time", "S", "Report the hashrate every S seconds. 0 means never.", {mine, demo}}},
      {"verbose", in_log(Switch{}, &LogSettings::verbose), {"--verbose", "", "Log more, including the pool's messages."}},
      {"colors", in_log(Switch{}, &LogSettings::colours), {"--no-color", "", "Log without colours.", {}, true}},
      {"log-format", in_log(Either{"text", "json"}, &LogSettings::is_json),
       {"--log-format", "FORMAT", "Log as text, or as json with one object on each line."}},
      {"log-file", in_log(Name{}, &LogSettings::file), {"-l,--log-file", "FILE", "Also log to this file."}},
      {"log-file-size", in_log(Whole{1, 2047}, &LogSettings::file_mebibytes),
       {"--log-file-size", "MIB", "Rotate the log file at this size."}},
      {"syslog", in_log(Switch{}, &LogSettings::syslog), {"-S,--syslog", "", "Also log to syslog."}},
      {"background", in_config(Switch{}, &Config::background), {"-B,--background", "", "Run in the background.", {mine}}},

      {.heading = files_heading},
      {"watch", in_config(Switch{}, &Config::watch), {"--no-watch", "", "Do not reload the file when it changes.", {mine}, true}},
      {"http", http_section()},
  };
  return table;
}

const Table<Draft>& http_table() {
  static const Table<Draft> table{
      {.heading = "The status page, API and Prometheus metrics (any --http- flag turns them on)"},
      {"enabled", in_http(Switch{}, &HttpSettings::enabled), {"--http-enabled", "", "Serve them over HTTP.", {mine, demo}}},
      {"host", in_http(Name{}, &HttpSettings::host), {"--http-host", "ADDRESS", "Listen here in place of 127.0.0.1.", {mine, demo}}},
      {"port", in_http(Whole{0, 65535}, &HttpSettings::port), {"--http-port", "N", "Listen on port N. 0 picks a free one.", {mine, demo}}},
      {"access-token", in_http(Token{}, &HttpSettings::access_token),
       {"--http-access-token", "TEXT", "Require this token.", {mine, demo}}},
      {"restricted", in_http(Switch{}, &HttpSettings::restricted),
       {"--http-no-restricted", "", "Let a request with the token pause, resume or stop the miner.", {mine, demo}, true}},
      {"id", in_http(Name{}, &HttpSettings::id), {"--api-id", "NAME", "", {mine, demo}}},
      {"worker-id", in_http(Name{}, &HttpSettings::worker_id), {"--api-worker-id", "NAME", "", {mine, demo}}},
  };
  return table;
}

const Table<PoolEntry>& pool_table() {
  static const Table<PoolEntry> table{
      {.heading = "Pools (each of these flags belongs to the -o before it)"},
      {"enabled", {[](PoolEntry&, const Json&) {}}},
      {"url", url(), {"-o,--url", "HOST:PORT", "Mine at this pool. Each further -o adds a backup for failover.", {mine}}},
      {"user", in_pool(Wallet{}, &PoolSettings::user), {"-u,--user", "WALLET", "Log in with this wallet or account.", {mine}}},
      {"pass", in_pool(Password{}, &PoolSettings::password), {"-p,--pass", "PASS", "Send this password in place of x.", {mine}}},
      {"", {read_user_and_password}, {"-O,--userpass", "USER:PASS", "Give the wallet and the password together.", {mine}}},
      {"algo", algorithm_of(&PoolEntry::settings)},
      {"coin", coin_of(&PoolEntry::settings)},
      {"variant", variant(), {"--variant", "NAME", "", {mine}}},
      {"dialect", in_pool(Name{}, &PoolSettings::dialect),
       {"--dialect", "NAME", "Force a stratum dialect, such as ethereum-stratum or eth-proxy.", {mine, demo}}},
      {"submit-hashrate", in_pool(Switch{}, &PoolSettings::submit_hashrate)},
      {"worker-id", in_pool(RigName{}, &PoolSettings::worker_id),
       {"--worker", "NAME", "Name this rig at the pool. {host} stands for the host name.", {mine}}},
      {"", in_pool(RigName{}, &PoolSettings::worker_id), {"--worker-id", "NAME", "This is the same as --worker.", {mine}}},
      {"rig-id", in_pool(RigName{}, &PoolSettings::rig_id), {"--rig-id", "NAME", "Name this rig as XMRig does.", {mine}}},
      {"devices", in_pool(DeviceList{}, &PoolSettings::devices),
       {"--pool-devices", "LIST", "Mine here with only these GPUs. Pools with the same list are backups for each other.", {mine}}},
      {"dual", in_pool(Switch{}, &PoolSettings::dual),
       {"--dual", "", "Dual mining: mine this pool's coin at the same time as the main coin, on the same GPUs.", {mine}}},
      {"keepalive", in_pool(OrSwitch<Duration>{{0, 86400}, 60}, &PoolSettings::keepalive),
       {"-k,--keepalive", "", "Ping an idle connection every 60 seconds. This is the default.", {mine}}},
      {"nicehash", in_pool(Switch{}, &PoolSettings::nicehash),
       {"--nicehash", "", "Leave the top byte of the nonce to the pool, as NiceHash needs.", {mine}}},
      {"extranonce-subscribe", in_pool(Switch{}, &PoolSettings::extranonce_subscribe),
       {"--extranonce-subscribe", "", "Ask the pool to announce when the extranonce changes.", {mine}}},
      {"daemon", in_pool(Switch{}, &PoolSettings::daemon), {"--daemon", "", "Mine solo, with -o naming the coin's node.", {mine}}},
      {"cookie-file", in_pool(Path{}, &PoolSettings::cookie_file),
       {"--cookie-file", "PATH", "Log in to the node with its .cookie file.", {mine}}},
      {"daemon-poll-interval", in_pool(Milliseconds{{10, 3600000}}, &PoolSettings::daemon_poll_interval),
       {"--daemon-poll-interval", "MS", "Ask the node for work every MS milliseconds.", {mine}}},
      {"daemon-job-timeout", in_pool(Milliseconds{{10, 3600000}}, &PoolSettings::daemon_job_timeout),
       {"--daemon-job-timeout", "MS", "Renew the block template after MS milliseconds.", {mine}}},
      {"tls", in_tls(Switch{}, &TlsSettings::enabled), {"--tls", "", "Encrypt the connection with TLS (SSL).", {mine}}},
      {"tls-fingerprint", in_tls(Pin{}, &TlsSettings::pin),
       {"--tls-fingerprint", "SHA256", "Accept only the certificate with this fingerprint.", {mine}}},
      {"tls-verify", tls_verify(), {"--tls-verify", "", "", {mine}}},
      {"", in_tls(Switch{}, &TlsSettings::verify), {"--no-tls-verify", "", "Accept any certificate, even an impostor's.", {mine}, true}},
      {"socks5", in_pool(Proxy{}, &PoolSettings::socks5), {"-x,--proxy", "HOST:PORT", "Connect through this SOCKS5 proxy.", {mine}}},
  };
  return table;
}

const Table<GpuEntry>& gpu_table() {
  static const Table<GpuEntry> table{
      {"index", index()},
      {"platform", platform()},
      {"vendor", field(Name{}, &GpuEntry::vendor)},
      {"algo", field(AlgorithmName{}, &GpuEntry::algorithm)},
      {"enabled", field(Switch{}, &GpuEntry::enabled)},

      {.heading = "Overclocking and undervolting (give one value, or one for each GPU: 150,_,200 skips the second)"},
      {"power_limit", in_gpu(Power{}, &GpuSettings::power_limit),
       {"--power-limit", "W", "Limit the power to W watts, or to a part of the default such as 75%."}},
      {"core_clock", in_gpu(Whole{100, 10000}, &GpuSettings::core_clock), {"--core-clock", "MHZ", "Lock the core clock."}},
      {"memory_clock", in_gpu(Whole{50, 30000}, &GpuSettings::memory_clock), {"--memory-clock", "MHZ", "Lock the VRAM clock."}},
      {"core_offset", in_gpu(Signed{2000}, &GpuSettings::core_offset),
       {"--core-offset", "MHZ", "Overclock the core. With --core-clock, this undervolts an NVIDIA GPU."}},
      {"memory_offset", in_gpu(Signed{10000}, &GpuSettings::memory_offset),
       {"--memory-offset", "MHZ", "Overclock the VRAM, in the MHz that the driver counts."}},

      {.heading = "Temperature and fans (give one value, or one for each GPU)"},
      {"fan", in_gpu(Whole{0, 100}, &GpuSettings::fan), {"--fan", "PERCENT", "Run the fans at a fixed speed."}},
      {"fan_target", in_gpu(Whole{30, 100}, &GpuSettings::fan_target),
       {"--fan-target", "C", "Adjust the fans to hold this temperature."}},
      {"pause_temp", in_gpu(Whole{20, 120}, &GpuSettings::pause_temp), {"--pause-temp", "C", "Pause when the core is this hot."}},
      {"resume_temp", in_gpu(Whole{10, 119}, &GpuSettings::resume_temp), {"--resume-temp", "C", "Resume when the core is this cool."}},
      {"memory_pause_temp", in_gpu(Whole{20, 130}, &GpuSettings::memory_pause_temp),
       {"--memory-pause-temp", "C", "Pause when the VRAM is this hot."}},
      {"memory_resume_temp", in_gpu(Whole{10, 129}, &GpuSettings::memory_resume_temp),
       {"--memory-resume-temp", "C", "Resume when the VRAM is this cool."}},
      {"junction_pause_temp", in_gpu(Whole{20, 130}, &GpuSettings::junction_pause_temp),
       {"--junction-pause-temp", "C", "Pause when an AMD GPU's hot spot is this hot."}},
      {"temp_file", in_gpu(Path{}, &GpuSettings::temp_file),
       {"--temp-file", "PATH", "Read the temperature from this file, such as one in /sys/class/thermal."}},
      {"duty_cycle", in_gpu(Whole{1, 100}, &GpuSettings::duty_cycle),
       {"--duty-cycle", "PERCENT", "Let the GPU work for only this part of the time."}},

      {.heading = "Kernel settings, which are automatic by default (give one value, or one for each GPU)"},
      {"intensity", in_kernel(Whole{1, std::uint64_t{1} << 31}, &KernelSettings::intensity),
       {"--intensity", "N", "Compute N hashes at a time in each thread. N is a count, not a level."}},
      {"worksize", in_kernel(Whole{1, 1024}, &KernelSettings::worksize), {"--worksize", "N", "Put N hashes in a work-group."}},
      {"strided_index", in_kernel(OrSwitch<OneOf>{{{0, 1, 2}}, 1}, &KernelSettings::strided_index),
       {"--strided-index", "N", "Make the scratchpads contiguous, interleaved or chunked."}},
      {"mem_chunk", in_kernel(Whole{0, 18}, &KernelSettings::mem_chunk), {"--mem-chunk", "N", "Give each chunk 2^N cells or rows."}},
      {"threads", in_kernel(Whole{1, 8}, &KernelSettings::threads), {"--threads", "N", "Run N searches at once on each GPU."}},
      {"vectors", in_kernel(OneOf{{1, 2, 4}}, &KernelSettings::vectors), {"--vectors", "N", "Give each work-item N nonces."}},
      {"kernel", in_kernel(Name{}, &KernelSettings::kernel), {"--kernel", "NAME", "Run this one of the algorithm's kernels."}},
      {"launch_time", in_kernel(Milliseconds{{1, 2000}}, &KernelSettings::launch_time),
       {"--launch-time", "MS", "Aim for kernel launches of MS milliseconds. Short ones keep a desktop smooth."}},
      {"dual_intensity", in_kernel(Whole{0, 64}, &KernelSettings::dual_intensity),
       {"--dual-intensity", "N", "In dual mining, give the second coin 32 times N work-items on each compute unit. 0 turns it off."}},
  };
  return table;
}

// read_invocation itself acts on the flags that have no field.
const Table<Invocation>& one_run_table() {
  static const Table<Invocation> table{
      {.heading = files_heading},
      {"", {}, {"-c,--config", "FILE", "Use this file in place of config.json. You may give several."}},
      {"", field(Switch{}, &Invocation::dry_run), {"--dry-run", "", "Check the settings, print them as a config file, and exit."}},
      {"", {}, {"--as", "MINER", "Read the flags as t-rex, rigel, lolminer or srbminer would."}},
      {"", {}, {"--ignore-imported-tuning", "", "Ignore the intensities and worksizes of another miner's settings."}},

      {.heading = this_run_heading},
      {"", field(Whole{1, largest_exact}, &Invocation::shares), {"--shares", "N", "Exit after N accepted shares.", {mine, demo}}},
      {"", field(Duration{0.01, 86400}, &Invocation::seconds), {"--seconds", "S", "Spend S seconds on each algorithm.", {bench, tune, profit}}},
      {"", field(Switch{}, &Invocation::efficiency),
       {"--efficiency", "", "Find the best power limit and core clock, in place of the kernel settings.", {tune}}},
      {"", field(Whole{0, largest_exact}, &Invocation::height),
       {"--height", "N", "Use this block height, which may set the DAG size or the hash.", {hash, bench, tune, demo}}},
      {"", field(Duration{0.1, 3600}, &Invocation::job_time),
       {"--job-time", "S", "Start a new job about every S seconds. bench then also reports the effective hashrate.", {bench, demo}}},
      {"", field(Whole{1, 100000}, &Invocation::jobs), {"--jobs", "N", "Measure the effective hashrate over N jobs.", {bench}}},
      {"", field(Switch{}, &Invocation::json), {"--json", "", "Print the result as JSON.", {coin_list, profit, status, devices, bench}}},
      {"", field(Switch{}, &Invocation::live), {"--watch", "", "Show a live dashboard, until you press q.", {status}}},
      {"", field(Switch{}, &Invocation::gpus_template),
       {"--template", "", "Print the automatic settings as a \"gpus\" list for config.json.", {devices}}},
      {"", field(Path{}, &Invocation::answers),
       {"--answers", "FILE", "Check every known hash in this JSON file, such as one of tests/vectors.", {self_test}}},
      {"", field(Switch{}, &Invocation::cpu), {"--cpu", "", "Hash on the CPU, without OpenCL.", {hash}}},
      {"", {}, {"-h,--help", "", "Print this help."}},
      {"", {}, {"-V,--version", "", "Print the version."}},
  };
  return table;
}
// clang-format on

std::string FlagInfo::variable() const {
  std::string name = "SLUICE_";
  for (const char letter : flag.long_name().substr(2))
    name += letter == '-' ? '_' : static_cast<char>(std::toupper(letter));
  return name;
}

std::vector<FlagInfo> all_flags() {
  std::vector<FlagInfo> flags;
  std::string_view heading;
  const auto add = [&](const auto& table, bool are_settings = true) {
    for (const auto& row : table) {
      if (!row.heading.empty()) heading = row.heading;
      if (!row.flag.names.empty()) flags.push_back({row.flag, row.field.range, heading, are_settings});
    }
  };
  add(pool_table());
  add(general_table());
  add(gpu_table());
  add(http_table());
  add(one_run_table(), false);
  return flags;
}

}  // namespace sluice::config
