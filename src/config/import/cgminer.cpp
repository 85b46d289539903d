#include <algorithm>
#include <array>
#include <charconv>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>
#include "base/text.h"
#include "config/file.h"
#include "config/import/translation.h"
#include "config/tables.h"

namespace sluice::config {
namespace {

constexpr std::array hardware_keys{"gpu-engine",  "gpu-memclock",  "gpu-memdiff", "gpu-fan",
                                   "gpu-vddc",    "gpu-powertune", "auto-fan",    "auto-gpu",
                                   "temp-target", "temp-overheat"};

// "2;socks5:127.0.0.1:9050|stratum+tcp://pool.example:3333"
Json translate_pool(const Json& item, Remarks& remarks) {
  Source source(item, remarks, "pools.");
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

// Null for "d", which leaves it to the miner.
Json work_items(const Json& exponent) {
  if (lower_case(exponent.scalar()) == "d") return {};
  const char* const end = exponent.scalar().data() + exponent.scalar().size();
  int power = 99;
  if (std::from_chars(exponent.scalar().data(), end, power).ptr != end || power < -10 || power > 14) {
    expected(exponent, "cgminer's exponent, from -10 to 14, or d; for a number of hashes use --intensity");
  }
  return exponent.with_text(std::to_string(1U << (15 + power)));
}

void set_gpu_value(Json& entry, std::string_view key, const Json& value, Translation& to) {
  if (key == "temp-cutoff") {
    entry.set("pause_temp", value);
  } else if (key == "intensity") {
    if (const Json items = work_items(value); !items.is_null()) to.tune(entry, key, items);
  } else {
    to.tune(entry, key == "gpu-threads" ? "threads" : key, value);
  }
}

// The keys of the included file, for those that this one lacks.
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

// It writes its numbers as text, which tells its "intensity" from one of sluice's in the wrong place.
bool is_cgminer(const Json& file) {
  const auto has_in_a_pool = [&](std::initializer_list<std::string_view> keys) {
    return std::ranges::any_of(file["pools"].items(), [&](const Json& pool) { return has_any(pool, keys); });
  };
  if (has_any(file, {"algo", "coin"}) || has_in_a_pool({"algo", "coin"})) return false;
  if (has_in_a_pool({"quota"})) return true;
  return std::ranges::any_of(file.members(), [](const Json::Member& member) {
    constexpr std::array starts{
        "intensity",       "vectors",         "worksize",   "kernel",   "gpu-",        "temp-",
        "auto-fan",        "auto-gpu",        "api-listen", "api-port", "api-allow",   "failover-only",
        "queue",           "scan-time",       "expiry",     "scrypt",   "include",     "socks-proxy",
        "no-submit-stale", "no-pool-disable", "no-restart", "no-adl",   "round-robin", "load-balance",
        "balance",         "rotate"};
    const bool is_its_key =
        member.key == "log" || member.key == "device" ||
        std::ranges::any_of(starts, [&](const char* start) { return member.key.starts_with(start); });
    return is_its_key && (member.value.string() || member.value.boolean().has_value());
  });
}

void translate_cgminer_gpus(Source& source, Translation& to) {
  const Json platform = source.take("gpu-platform") ? *source.take("gpu-platform") : Json("*");
  std::vector<Json> entries;
  Json for_all = gpu_entry(Json("all"), platform);
  for (const char* key : {"intensity", "worksize", "vectors", "kernel", "gpu-threads", "temp-cutoff"}) {
    if (!source.take(key)) continue;
    const std::vector<Json> values = comma_list(*source.take(key));
    if (values.size() > 1024) refuse(values[0], "more values than there can be GPUs");
    for (std::size_t index = 0; index < values.size(); ++index) {
      if (index == entries.size()) entries.push_back(gpu_entry(Json(std::to_string(index)), platform));
      set_gpu_value(entries[index], key, values[index], to);
    }
    if (values.size() == 1) set_gpu_value(for_all, key, values[0], to);
  }
  for (const Json& entry : entries) to.add_gpu(entry);
  if (for_all.members().size() > 2) to.add_gpu(for_all);
  if (source.take("gpu-platform")) to.file.set("opencl-platform", platform);
}

void translate_cgminer(const Json& file, Translation& to) {
  if (const Json* gpus = file.find("gpus")) {
    refuse(*gpus,
           "is sluice's, but other keys at the top, such as \"intensity\" or \"kernel\", make this a file of "
           "cgminer; move those into \"gpus\", or convert the file with --dry-run first");
  }
  const Json whole = with_include(file, 0);
  Source source(whole, to.remarks);
  source.take("include");
  source.take("failover-only");                                         // As sluice always does.
  if (source.take("retries")) to.remarks.idle.emplace_back("retries");  // There, until it gives up.
  if (source.is_on("scrypt")) refuse(*source.take("scrypt"), "sluice does not mine scrypt");
  if (source.take("socks-proxy"))
    refuse(*source.take("socks-proxy"), "that is SOCKS4; write socks5:HOST:PORT| before each URL instead");
  to.file.set("algo", Json("sha256d"));
  source.copy({"log>print-time", "syslog"}, to.file);

  Json pools = Json::array();
  for (const Json& item : source.take_list("pools")) pools.push(translate_pool(item, to.remarks));
  if (source.take("url")) {
    Json single = Json::object().from(whole.origin());
    source.copy({"url", "user", "pass"}, single);
    pools.push(translate_pool(single, to.remarks));
  }
  if (!pools.items().empty()) to.file.set("pools", pools);

  translate_cgminer_gpus(source, to);
  if (const Json* devices = source.take("device")) to.file.set("devices", within_platforms(*devices));
  for (const char* key : hardware_keys) {
    if (source.take(key)) to.remarks.hardware.emplace_back(key);
  }
  source.finish(keys_of(general_table()), to.file);
}

}  // namespace sluice::config
