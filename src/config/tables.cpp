#include "config/tables.h"

#include "config/choice.h"
#include "config/formats.h"
#include "config/lists.h"
#include "config/wallets.h"
#include "crypto/wallet.h"

namespace sluice::config {
namespace {

using enum Command;

constexpr std::uint64_t largest_exact = std::uint64_t{1} << 53;  // As a JSON number.

template <class Format, class... Members>
Field<Draft> general(const Format& format, Members... members) {
  return field(format, &Draft::config, members...);
}

template <class Format, class Member>
Field<Draft> network(const Format& format, Member member) {
  return general(format, &Config::network, member);
}

template <class Format, class Member>
Field<Draft> opencl(const Format& format, Member member) {
  return general(format, &Config::devices, member);
}

template <class Format, class Member>
Field<PoolEntry> pool(const Format& format, Member member) {
  return field(format, &PoolEntry::settings, member);
}

template <class Format, class Member>
Field<GpuEntry> kernel(const Format& format, Member member) {
  return field(format, &GpuEntry::settings, member);
}

template <class Format, class Member>
Field<GpuEntry> gpu(const Format& format, Member member) {
  return field(format, &GpuEntry::gpu, member);
}

template <class Format, class Member>
Field<Draft> http(const Format& format, Member member) {
  return general(format, &Config::http, member);
}

template <class Format, class Member>
Field<Draft> log(const Format& format, Member member) {
  return general(format, &Config::log, member);
}

template <class Format, class Member>
Field<PoolEntry> tls(const Format& format, Member member) {
  return field(format, &PoolEntry::settings, &PoolSettings::tls, member);
}

// A port asks for the API, unless "enabled" says otherwise.
Field<Draft> http_section() {
  return {.read =
              [](Draft& draft, const Json& value) {
                if (whole_of(value["port"]).value_or(0) != 0) draft.config.http.enabled = true;
                read_object(http_table(), value, draft);
              },
          .write = [](const Draft& draft) { return write_object(http_table(), draft); }};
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
  return {
      .read = [=](Owner& owner, const Json& value) { choose_coin(owner.*chooser, CoinName::read(value)); },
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

// For a flag that read_invocation acts on by itself.
Field<Invocation> no_field() {
  return {.read = [](Invocation&, const Json&) {}};
}

}  // namespace

// clang-format off
const Table<Draft>& general_table() {
  static const Table<Draft> table{
      {"algo", algorithm_of(&Draft::config), {"-a,--algo", "ALGO", "An algorithm, in place of a coin"}},
      {"coin", coin_of(&Draft::config), {"--coin", "COIN", "What to mine, such as RVN or ETC"}},
      {"pools", {read_pools, write_pools}},
      {"user-agent", field(Name{}, &Draft::user_agent), {"--user-agent", "TEXT", "What pools are told", {mine}}},
      {"retries", network(Whole{1, 1000}, &NetworkSettings::retries),
       {"-r,--retries", "N", "Failures in a row before the retry pause grows", {mine, demo}}},
      {"retry-pause", network(Duration{0.01, 3600}, &NetworkSettings::retry_pause),
       {"-R,--retry-pause", "S", "Seconds to wait after a first failure", {mine, demo}}},
      {"timeout", network(Duration{0.01, 3600}, &NetworkSettings::timeout),
       {"--timeout", "S", "Seconds to wait for a connection or a reply", {mine, demo}}},
      {"devices", opencl(DeviceList{}, &DeviceSettings::selected),
       {"--devices", "LIST", "Use only these devices, such as 0,2-4 or 03:00.0"}},
      {"gpus", {read_gpus, write_gpus}},
      {"only-listed", opencl(Switch{}, &DeviceSettings::only_listed)},
      {"opencl-platform", opencl(Name{}, &DeviceSettings::platform),
       {"--opencl-platform", "NAME", "Use only this platform: an index, or part of its name"}},
      {"opencl-loader", opencl(Path{}, &DeviceSettings::loader),
       {"--opencl-loader", "PATH", "The OpenCL library to load"}},
      {"opencl-cache", opencl(Switch{}, &DeviceSettings::cache),
       {.names = "--opencl-no-cache", .help = "Do not keep compiled kernels on disk", .turns_off = true}},
      {"tuning", opencl(Switch{}, &DeviceSettings::uses_tuning),
       {.names = "--no-tuning", .help = "Do not use what sluice tune has saved", .turns_off = true}},
      {"on-gpu-failure", general(Either{"continue", "exit"}, &Config::exit_on_gpu_failure),
       {"--on-gpu-failure", "WHAT", "When a GPU is retired: continue, or exit", {mine, demo}}},
      {"gpu-failure-status", general(Whole{1, 125}, &Config::gpu_failure_status),
       {"--gpu-failure-status", "N", "The exit status when failed GPUs end the mining", {mine, demo}}},
      {"hang-timeout", opencl(Duration{1, 3600}, &DeviceSettings::hang_timeout),
       {"--hang-timeout", "S", "Seconds to wait for a GPU or an OpenCL library that hangs"}},
      {"watchdog-time", general(Duration{0, 86400}, &Config::watchdog_time),
       {"--watchdog-time", "S", "Seconds of a low rate or no shares until a restart, 0 for never", {mine, demo}}},
      {"dataset-stagger", opencl(Duration{0, 300}, &DeviceSettings::dataset_stagger),
       {"--dataset-stagger", "S", "Seconds between the GPUs' dataset builds", {mine, demo, bench}}},
      {"recheck-time", opencl(Duration{0.1, 86400}, &DeviceSettings::recheck_time)},
      {"sensor-time", opencl(Duration{0.05, 60}, &DeviceSettings::sensor_time)},
      {"pause-on-battery", opencl(OrSwitch<Whole>{{0, 100}, 100}, &DeviceSettings::pause_on_battery),
       {"--pause-on-battery", "[N]", "Pause off the charger (the default on Android), or at N%", {mine}}},
      {"", opencl(OrSwitch<Whole>{{0, 100}, 100}, &DeviceSettings::pause_on_battery),
       {"--mine-on-battery", "", "Do not", {mine}, true}},
      {"when-idle", opencl(Duration{1, 86400}, &DeviceSettings::when_idle),
       {"--when-idle", "S", "Mine only once keyboard and mouse have rested for S seconds", {mine, demo}}},
      {"hours", general(HoursOfDay{}, &Config::hours),
       {"--hours", "FROM-TO", "Mine only in these local hours, such as 22:00-07:00", {mine, demo}}},
      {"time-limit", general(Duration{0.1, 1000000000}, &Config::time_limit),
       {"--time-limit", "S", "Stop after S seconds", {mine, demo}}},
      {"on-event", general(Path{}, &Config::on_event),
       {"--on-event", "PROGRAM", "Run this at each event, with SLUICE_EVENT and SLUICE_TEXT set", {mine, demo}}},
      {"wake-lock", general(Switch{}, &Config::wake_lock),
       {"--no-wake-lock", "", "Let Android sleep", {mine, demo}, true}},
      {"print-time", general(Duration{0, 86400}, &Config::print_time),
       {"--print-time", "S", "Seconds between rate reports, 0 for none", {mine, demo}}},
      {"verbose", log(Switch{}, &LogSettings::verbose),
       {"--verbose", "", "Log more, such as the lines to and from the pool"}},
      {"colors", log(Switch{}, &LogSettings::colours),
       {.names = "--no-color", .help = "Log without colours", .turns_off = true}},
      {"log-file", log(Name{}, &LogSettings::file), {"-l,--log-file", "FILE", "Also log to this file"}},
      {"log-file-size", log(Whole{1, 2047}, &LogSettings::file_mebibytes),
       {"--log-file-size", "MIB", "The size at which it is rotated"}},
      {"syslog", log(Switch{}, &LogSettings::syslog), {"-S,--syslog", "", "Also log to syslog"}},
      {"background", general(Switch{}, &Config::background), {"-B,--background", "", "Leave the terminal", {mine}}},
      {"watch", general(Switch{}, &Config::watch), {"--no-watch", "", "Do not reload a changed file", {mine}, true}},
      {"http", http_section()},
  };
  return table;
}

const Table<Draft>& http_table() {
  static const Table<Draft> table{
      {"enabled", http(Switch{}, &HttpSettings::enabled),
       {"--http-enabled", "", "Serve the API and the status page; any flag below implies it", {mine, demo}}},
      {"host", http(Name{}, &HttpSettings::host), {"--http-host", "ADDRESS", "127.0.0.1 by default", {mine, demo}}},
      {"port", http(Whole{0, 65535}, &HttpSettings::port), {"--http-port", "N", "0 lets the system pick", {mine, demo}}},
      {"access-token", http(Token{}, &HttpSettings::access_token),
       {"--http-access-token", "TEXT", "Demand this token; else $SLUICE_HTTP_ACCESS_TOKEN, if set", {mine, demo}}},
      {"restricted", http(Switch{}, &HttpSettings::restricted),
       {"--http-no-restricted", "", "With a token, allow pause, resume and stop", {mine, demo}, true}},
      {"id", http(Name{}, &HttpSettings::id), {"--api-id", "NAME", "", {mine, demo}}},
      {"worker-id", http(Name{}, &HttpSettings::worker_id), {"--api-worker-id", "NAME", "", {mine, demo}}},
  };
  return table;
}

const Table<PoolEntry>& pool_table() {
  static const Table<PoolEntry> table{
      {"enabled", {[](PoolEntry&, const Json&) {}}},
      {"url", url(),
       {"-o,--url", "HOST:PORT", "A pool; each further one is a backup", {mine}}},
      {"user", pool(Wallet{}, &PoolSettings::user),
       {"-u,--user", "WALLET", "Wallet address or user name", {mine}}},
      {"pass", pool(Password{}, &PoolSettings::password),
       {"-p,--pass", "PASS", "Password; else $SLUICE_PASS, which other users cannot see, or x", {mine}}},
      {"", {read_user_and_password},
       {"-O,--userpass", "USER:PASS", "Both in one", {mine}}},
      {"algo", algorithm_of(&PoolEntry::settings)},
      {"coin", coin_of(&PoolEntry::settings)},
      {"variant", variant(), {"--variant", "NAME", "", {mine}}},
      {"dialect", pool(Name{}, &PoolSettings::dialect),
       {"--dialect", "NAME", "Ethash, Etchash: ethereum-stratum or eth-proxy. Ergo: ergo-scaled", {mine, demo}}},
      {"submit-hashrate", pool(Switch{}, &PoolSettings::submit_hashrate)},
      {"worker-id", pool(RigName{}, &PoolSettings::worker_id),
       {"--worker", "NAME", "This rig's name at the pool; {host} is the machine's", {mine}}},
      {"", pool(RigName{}, &PoolSettings::worker_id), {"--worker-id", "NAME", "The same", {mine}}},
      {"rig-id", pool(RigName{}, &PoolSettings::rig_id), {"--rig-id", "NAME", "The same, as XMRig calls it", {mine}}},
      {"devices", pool(DeviceList{}, &PoolSettings::devices),
       {"--pool-devices", "LIST", "The GPUs that mine here; pools with the same list are backups", {mine}}},
      {"keepalive", pool(OrSwitch<Duration>{{0, 86400}, 60}, &PoolSettings::keepalive),
       {"-k,--keepalive", "", "Ping an idle connection every 60 s (the default)", {mine}}},
      {"nicehash", pool(Switch{}, &PoolSettings::nicehash),
       {"--nicehash", "", "Leave the top byte of the nonce to the pool", {mine}}},
      {"extranonce-subscribe", pool(Switch{}, &PoolSettings::extranonce_subscribe),
       {"--extranonce-subscribe", "", "Ask a Stratum pool to announce changes of extranonce", {mine}}},
      {"daemon", pool(Switch{}, &PoolSettings::daemon),
       {"--daemon", "", "Mine solo: the URL is that of a coin's node", {mine}}},
      {"cookie-file", pool(Path{}, &PoolSettings::cookie_file),
       {"--cookie-file", "PATH", "Log in to the node with its .cookie file", {mine}}},
      {"daemon-poll-interval", pool(Milliseconds{{10, 3600000}}, &PoolSettings::daemon_poll_interval),
       {"--daemon-poll-interval", "MS", "Milliseconds between polls of the node", {mine}}},
      {"daemon-job-timeout", pool(Milliseconds{{10, 3600000}}, &PoolSettings::daemon_job_timeout),
       {"--daemon-job-timeout", "MS", "Milliseconds until a block template is renewed", {mine}}},
      {"tls", tls(Switch{}, &TlsSettings::enabled), {"--tls", "", "Connect by TLS", {mine}}},
      {"tls-fingerprint", tls(Pin{}, &TlsSettings::pin),
       {"--tls-fingerprint", "PIN", "Accept only the certificate with this SHA-256", {mine}}},
      {"tls-verify", tls_verify(), {"--tls-verify", "", "", {mine}}},
      {"", tls_verify(), {"--no-tls-verify", "", "Accept any certificate, whoever answers", {mine}, true}},
      {"socks5", pool(Proxy{}, &PoolSettings::socks5), {"-x,--proxy", "HOST:PORT", "A SOCKS5 proxy", {mine}}},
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
      {"intensity", kernel(Whole{1, std::uint64_t{1} << 31}, &KernelSettings::intensity),
       {"--intensity", "N", "Hashes in flight, for each thread"}},
      {"worksize", kernel(Whole{1, 1024}, &KernelSettings::worksize),
       {"--worksize", "N", "Hashes in a work-group"}},
      {"strided_index", kernel(OrSwitch<OneOf>{{{0, 1, 2}}, 1}, &KernelSettings::strided_index),
       {"--strided-index", "N", "Memory layout: contiguous, interleaved or chunked"}},
      {"mem_chunk", kernel(Whole{0, 18}, &KernelSettings::mem_chunk),
       {"--mem-chunk", "N", "The chunks of layout 2 are 2^N cells or rows"}},
      {"threads", kernel(Whole{1, 8}, &KernelSettings::threads),
       {"--threads", "N", "Worker threads for each GPU"}},
      {"vectors", kernel(OneOf{{1, 2, 4}}, &KernelSettings::vectors),
       {"--vectors", "N", "Nonces for each work-item"}},
      {"kernel", kernel(Name{}, &KernelSettings::kernel),
       {"--kernel", "NAME", "Which of the algorithm's kernels to run"}},
      {"duty_cycle", gpu(Whole{1, 100}, &GpuSettings::duty_cycle),
       {"--duty-cycle", "PERCENT", "The part of the time that a GPU works"}},
      {"launch_time", kernel(Milliseconds{{1, 2000}}, &KernelSettings::launch_time),
       {"--launch-time", "MS", "Milliseconds that a launch should last"}},
      {"pause_temp", gpu(Whole{20, 120}, &GpuSettings::pause_temp),
       {"--pause-temp", "C", "Pause at this temperature"}},
      {"resume_temp", gpu(Whole{10, 119}, &GpuSettings::resume_temp),
       {"--resume-temp", "C", "Resume at this one"}},
      {"temp_file", gpu(Path{}, &GpuSettings::temp_file),
       {"--temp-file", "PATH", "Read the temperature here, as in /sys/class/thermal"}},
      {"memory_pause_temp", gpu(Whole{20, 130}, &GpuSettings::memory_pause_temp),
       {"--memory-pause-temp", "C", "Pause at this temperature of the memory"}},
      {"memory_resume_temp", gpu(Whole{10, 129}, &GpuSettings::memory_resume_temp),
       {"--memory-resume-temp", "C", "Resume at this one"}},
      {"junction_pause_temp", gpu(Whole{20, 130}, &GpuSettings::junction_pause_temp),
       {"--junction-pause-temp", "C", "Pause at this temperature of an AMD GPU's hot spot"}},
      {"power_limit", gpu(Power{}, &GpuSettings::power_limit),
       {"--power-limit", "W", "Watts, or a part of the default such as 75%"}},
      {"core_clock", gpu(Whole{100, 10000}, &GpuSettings::core_clock),
       {"--core-clock", "MHZ", "Lock the core's clock"}},
      {"memory_clock", gpu(Whole{50, 30000}, &GpuSettings::memory_clock),
       {"--memory-clock", "MHZ", "Lock the memory's clock"}},
      {"core_offset", gpu(Signed{2000}, &GpuSettings::core_offset),
       {"--core-offset", "MHZ", "Shift the core's clock"}},
      {"memory_offset", gpu(Signed{10000}, &GpuSettings::memory_offset),
       {"--memory-offset", "MHZ", "Shift the memory's clock, as the driver counts"}},
      {"fan", gpu(Whole{0, 100}, &GpuSettings::fan), {"--fan", "PERCENT", "Fix the fans' speed"}},
      {"fan_target", gpu(Whole{30, 100}, &GpuSettings::fan_target),
       {"--fan-target", "C", "Steer the fans to hold this temperature"}},
  };
  return table;
}

const Table<Invocation>& one_run_table() {
  static const Table<Invocation> table{
      {"", field(Whole{1, largest_exact}, &Invocation::shares),
       {"--shares", "N", "Exit after N accepted shares", {mine, demo}}},
      {"", field(Duration{0.01, 86400}, &Invocation::seconds),
       {"--seconds", "S", "The time for each algorithm", {bench, tune}}},
      {"", field(Whole{0, largest_exact}, &Invocation::height),
       {"--height", "N", "Block height, where the hash depends on it", {hash, bench, tune, demo}}},
      {"", field(Duration{0.1, 3600}, &Invocation::job_time),
       {"--job-time", "S", "Mean seconds between jobs; bench then adds the rate that a pool would see", {bench, demo}}},
      {"", field(Whole{1, 100000}, &Invocation::jobs),
       {"--jobs", "N", "Measure that rate over so many jobs", {bench}}},
      {"", field(Switch{}, &Invocation::json),
       {"--json", "", "Print the result as JSON", {coin_list, status, devices, bench}}},
      {"", field(Switch{}, &Invocation::gpus_template),
       {"--template", "", "Print a \"gpus\" list with the automatic values", {devices}}},
      {"", field(Path{}, &Invocation::answers),
       {"--answers", "FILE", "Check every known answer of this JSON file, as in tests/vectors", {self_test}}},
      {"", field(Switch{}, &Invocation::cpu),
       {"--cpu", "", "Hash on the CPU, with no OpenCL", {hash}}},
      {"", no_field(),
       {"-c,--config", "FILE", "Read this file instead of config.json; may be repeated"}},
      {"", no_field(), {"--as", "MINER", "Read the line as t-rex, rigel, lolminer or srbminer would"}},
      {"", no_field(), {"--ignore-imported-tuning", "", "Drop the intensities and the like of other miners"}},
      {"", field(Switch{}, &Invocation::dry_run),
       {"--dry-run", "", "Check the settings, print them as a config file, and exit"}},
      {"", no_field(), {"-h,--help", "", "Print this help"}},
      {"", no_field(), {"-V,--version", "", "Print the version"}},
  };
  return table;
}
// clang-format on

std::vector<FlagInfo> all_flags() {
  std::vector<FlagInfo> flags;
  const auto add = [&](const auto& table, std::string_view heading) {
    for (const auto& setting : table) {
      if (!setting.flag.names.empty()) flags.push_back({setting.flag, setting.field.range, heading});
    }
  };
  add(pool_table(), "Pools (these flags belong to the -o before them)");
  add(general_table(), "General");
  add(http_table(), "HTTP API");
  add(gpu_table(), "GPUs (one value for all, or one for each as in 150,_,200, where _ skips one)");
  add(one_run_table(), "This run");
  return flags;
}

}  // namespace sluice::config
