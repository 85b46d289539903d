#include <algorithm>
#include <charconv>
#include <filesystem>

#include "config/file.h"
#include "config/import/files.h"
#include "config/tables.h"

namespace sluice::config {
namespace {

constexpr std::string_view overclock_keys =
    "gpu-engine gpu-memclock gpu-memdiff gpu-fan gpu-vddc gpu-powertune auto-fan auto-gpu temp-target "
    "temp-overheat";
constexpr std::string_view other_cgminer_keys =
    "intensity vectors worksize kernel kernel-path device gpu-threads gpu-platform gpu-dyninterval log queue "
    "temp-cutoff temp-hysteresis scan-time expiry scrypt include api-listen api-port api-allow socks-proxy "
    "failover-only round-robin load-balance balance rotate no-submit-stale no-pool-disable no-restart no-adl";

// "2;socks5:127.0.0.1:9050|stratum+tcp://pool.example:3333"
Json import_cgminer_pool(const Json& item, Remarks& remarks) {
  ImportedObject source(item, remarks, "pools.");
  Json pool = Json::object().from(item.origin());
  source.copy({"user", "pass"}, pool);
  const Json* const plain = source.take("url");
  const Json* const given = source.take("quota") ? source.take("quota") : plain;
  source.finish(keys_of(pool_table()), pool);
  if (!given) return pool;
  std::string url = Text::read(*given);
  if (given != plain) url.erase(0, url.find(';') + 1);
  if (const auto bar = url.find('|'); bar != std::string::npos) {
    if (!url.starts_with("socks5")) refuse(*given, "sluice supports only SOCKS5 proxies");
    const auto address = url.find_first_not_of('/', url.find(':') + 1);
    pool.set("socks5", given->with_text(url.substr(address, bar - address)));
    url.erase(0, bar + 1);
  }
  if (lower_case(url).starts_with("http://")) {
    url.erase(0, 7);
    remarks.warnings.push_back(given->origin() +
                               ": sluice has no getwork, and tries this http:// address as Stratum");
  }
  return pool.set("url", given->with_text(url));
}

// cgminer's intensity is an exponent. Null for "d", which leaves the choice to the miner.
Json work_items(const Json& exponent) {
  if (lower_case(exponent.scalar()) == "d") return {};
  const char* const end = exponent.scalar().data() + exponent.scalar().size();
  int power = 99;
  if (std::from_chars(exponent.scalar().data(), end, power).ptr != end || power < -10 || power > 14) {
    expected(exponent, "cgminer's exponent, from -10 to 14, or d; for a number of hashes use --intensity");
  }
  return exponent.with_text(std::to_string(1U << (15 + power)));
}

// Adds the pools of the included file, and those of its keys that this file lacks.
Json with_include(Json file, int depth) {
  check_object(file);
  const Json* const include = file.find("include");
  if (!include) return file;
  if (depth == 8) refuse(*include, "files include each other more than 8 deep");
  const std::filesystem::path path = Text::read(*include);
  const std::filesystem::path beside = std::filesystem::path(file.origin()).parent_path() / path;
  std::error_code unreadable;
  const Json included =
      with_include(read_file(std::filesystem::exists(path, unreadable) ? path : beside), depth + 1);
  check_object(included);
  for (const auto& [key, value] : included.members()) {
    if (!has_any(file, {key})) {
      file.add(key, value);
    } else if (key == "pools") {
      Json pools = file[key];
      for (const Json& pool : value.items()) pools.push(pool);
      file.set(key, pools);
    }
  }
  return file;
}

}  // namespace

// cgminer writes its numbers as text, which tells its "intensity" from one of sluice's in the wrong place.
bool is_cgminer(const Json& file) {
  if (has_any(file, {"algo", "coin"}) || any_pool_has(file, {"algo", "coin"})) return false;
  const auto is_cgminers = [](const Json::Member& it) {
    return (is_one_of(it.key, overclock_keys) || is_one_of(it.key, other_cgminer_keys)) &&
           (it.value.string() || it.value.boolean().has_value());
  };
  return any_pool_has(file, {"quota"}) || std::ranges::any_of(file.members(), is_cgminers);
}

void import_cgminer_gpus(ImportedObject& source, ImportedSettings& to) {
  const Json platform = source.take_or("gpu-platform", "*");
  std::vector<Json> entries;
  Json for_all = gpu_entry(Json("all"), platform);
  for (const std::string_view key :
       {"intensity", "worksize", "vectors", "kernel", "gpu-threads", "temp-cutoff"}) {
    if (!source.take(key)) continue;
    const std::string_view ours = key == "temp-cutoff"   ? "pause_temp"
                                  : key == "gpu-threads" ? "threads"
                                                         : key;
    const std::vector<Json> values = comma_list(*source.take(key));
    if (values.size() > 1024) refuse(values[0], "has more values than there can be GPUs");
    for (std::size_t index = 0; index < values.size(); ++index) {
      if (index == entries.size()) entries.push_back(gpu_entry(index, platform));
      entries[index].set(ours, key == "intensity" ? work_items(values[index]) : values[index]);
    }
    if (values.size() == 1) for_all.set(ours, entries[0][ours]);
  }
  for (const Json& entry : entries) to.add_gpu(entry);
  if (for_all.members().size() > 2) to.add_gpu(for_all);
}

void import_cgminer(const Json& file, ImportedSettings& to) {
  if (const Json* gpus = file.find("gpus")) {
    refuse(*gpus,
           "is sluice's, but other keys at the top, such as \"intensity\" or \"kernel\", make this a file of "
           "cgminer; move those into \"gpus\", or convert the file with --dry-run first");
  }
  const Json whole = with_include(file, 0);
  ImportedObject source(whole, to.remarks);
  source.take("include");
  source.take("failover-only");                                         // sluice always works that way.
  if (source.take("retries")) to.remarks.idle.emplace_back("retries");  // cgminer quits after them.
  if (source.is_on("scrypt")) refuse(*source.take("scrypt"), "sluice does not mine scrypt");
  if (source.take("socks-proxy"))
    refuse(*source.take("socks-proxy"), "that is SOCKS4; write socks5:HOST:PORT| before each URL instead");
  to.file.set("algo", cgminer_algorithm);
  source.copy({"log>print-time", "gpu-platform>opencl-platform"}, to.file);

  Json pools = Json::array();
  for (const Json& item : source.take_list("pools")) pools.push(import_cgminer_pool(item, to.remarks));
  if (source.take("url")) {
    Json single = Json::object().from(whole.origin());
    source.copy({"url", "user", "pass"}, single);
    pools.push(import_cgminer_pool(single, to.remarks));
  }
  if (!pools.items().empty()) to.file.set("pools", pools);

  import_cgminer_gpus(source, to);
  if (const auto gpus = within_platform("*", source.take_or("device", "all")); !gpus.empty())
    to.file.set("devices", Json::array(gpus));
  for (const std::string_view key : split(overclock_keys, ' ')) {
    if (source.take(key)) to.remarks.hardware.emplace_back(key);
  }
  source.finish(keys_of(general_table()), to.file);
}

}  // namespace sluice::config
