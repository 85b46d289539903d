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
#include "config/foreign/translation.h"
#include "config/formats.h"

namespace sluice::config {
namespace {

constexpr std::array hardware_keys{"gpu-engine",  "gpu-memclock",  "gpu-memdiff", "gpu-fan",
                                   "gpu-vddc",    "gpu-powertune", "auto-fan",    "auto-gpu",
                                   "temp-target", "temp-overheat"};

// "2;socks5:127.0.0.1:9050|stratum+tcp://pool.example:3333"
Value translate_pool(const Value& item, Remarks& remarks) {
  Source source(item, remarks, "pools.");
  Value pool{.kind = Value::Kind::object, .origin = item.origin};
  source.copy({"user", "pass"}, pool);
  const Value* const given = source.take("quota") ? source.take("quota") : source.take("url");
  if (!given) return pool;
  std::string url = Text::read(*given);
  if (given->key == "quota") url.erase(0, url.find(';') + 1);
  if (const auto bar = url.find('|'); bar != std::string::npos) {
    if (!url.starts_with("socks5")) given->refuse("sluice supports only SOCKS5 proxies");
    const auto address = url.find_first_not_of('/', url.find(':') + 1);
    pool.set("socks5", given->with_text(url.substr(address, bar - address)));
    url.erase(0, bar + 1);
  }
  if (lower_case(url).starts_with("http://")) {
    url.erase(0, 7);
    remarks.warnings.push_back(given->origin +
                               ": sluice has no getwork, and tries this http:// address as Stratum");
  }
  return pool.set("url", given->with_text(url));
}

// Null for "d", which leaves it to the miner.
Value work_items(const Value& exponent) {
  if (lower_case(exponent.text) == "d") return {};
  const char* const end = exponent.text.data() + exponent.text.size();
  int power = 99;
  if (std::from_chars(exponent.text.data(), end, power).ptr != end || power < -10 || power > 14) {
    exponent.expected("cgminer's exponent, from -10 to 14, or d; for a number of hashes use --intensity");
  }
  return exponent.with_text(std::to_string(1U << (15 + power)));
}

void set_gpu_value(Value& entry, std::string_view key, const Value& value, Translation& to) {
  if (key == "temp-cutoff") {
    entry.set("pause_temp", value);
  } else if (key == "intensity") {
    if (const Value items = work_items(value); items.is_scalar()) to.tune(entry, key, items);
  } else {
    to.tune(entry, key == "gpu-threads" ? "threads" : key, value);
  }
}

// The keys of the included file, for those that this one lacks.
Value with_include(Value file, int depth) {
  const Value* const include = file.find("include");
  if (!include) return file;
  if (depth == 8) include->refuse("files include each other more than 8 deep");
  const std::filesystem::path path = Text::read(*include);
  const std::filesystem::path beside = std::filesystem::path(file.origin).parent_path() / path;
  std::error_code unreadable;
  for (Value& member :
       with_include(read_file(std::filesystem::exists(path, unreadable) ? path : beside), depth + 1).items) {
    const auto own = std::ranges::find(file.items, member.key, &Value::key);
    if (own == file.items.end()) {
      file.items.push_back(std::move(member));
    } else if (member.key == "pools") {
      own->items.insert(own->items.end(), member.items.begin(), member.items.end());
    }
  }
  return file;
}

}  // namespace

// It writes its numbers as text, which tells its "intensity" from one of sluice's in the wrong place.
bool is_cgminer(const Value& file) {
  if (has_any(file, {"algo"})) return false;
  const Value* const pools = file.find("pools");
  if (pools && std::ranges::any_of(pools->items, [](const Value& pool) { return has_any(pool, {"quota"}); }))
    return true;
  return std::ranges::any_of(file.items, [](const Value& member) {
    constexpr std::array starts{"intensity", "vectors",     "worksize",     "kernel",        "gpu-",
                                "temp-",     "auto-",       "api-",         "failover-only", "queue",
                                "scan-time", "expiry",      "scrypt",       "include",       "socks-proxy",
                                "no-",       "round-robin", "load-balance", "balance",       "rotate"};
    const bool is_its_key =
        member.key == "log" || member.key == "device" ||
        std::ranges::any_of(starts, [&](const char* start) { return member.key.starts_with(start); });
    return is_its_key && (member.kind == Value::Kind::text || member.kind == Value::Kind::boolean);
  });
}

void translate_cgminer_gpus(Source& source, Translation& to) {
  const Value platform = source.take("gpu-platform") ? *source.take("gpu-platform") : Value::string("*");
  std::vector<Value> entries;
  Value for_all = gpu_entry(Value::string("all"), platform);
  for (const char* key : {"intensity", "worksize", "vectors", "kernel", "gpu-threads", "temp-cutoff"}) {
    if (!source.take(key)) continue;
    const std::vector<Value> values = comma_list(*source.take(key));
    if (values.size() > 1024) values[0].refuse("more values than there can be GPUs");
    for (std::size_t index = 0; index < values.size(); ++index) {
      if (index == entries.size())
        entries.push_back(gpu_entry(Value::string(std::to_string(index)), platform));
      set_gpu_value(entries[index], key, values[index], to);
    }
    if (values.size() == 1) set_gpu_value(for_all, key, values[0], to);
  }
  for (const Value& entry : entries) to.add_gpu(entry);
  if (for_all.items.size() > 2) to.add_gpu(for_all);
  if (source.take("gpu-platform")) to.file.set("opencl-platform", platform);
}

void translate_cgminer(const Value& file, Translation& to) {
  const Value whole = with_include(file, 0);
  Source source(whole, to.remarks);
  source.take("include");
  source.take("failover-only");  // As sluice always does.
  if (source.is_on("scrypt")) source.take("scrypt")->refuse("sluice does not mine scrypt");
  if (source.take("socks-proxy"))
    source.take("socks-proxy")->refuse("that is SOCKS4; write socks5:HOST:PORT| before each URL instead");
  to.file.set("algo", Value::string("sha256d"));
  source.copy({"log>print-time", "syslog"}, to.file);

  Value pools = Value::list();
  for (const Value& item : source.take_list("pools")) pools.items.push_back(translate_pool(item, to.remarks));
  if (source.take("url")) {
    Value single{.kind = Value::Kind::object, .origin = whole.origin};
    source.copy({"url", "user", "pass"}, single);
    pools.items.push_back(translate_pool(single, to.remarks));
  }
  if (!pools.items.empty()) to.file.set("pools", pools);

  translate_cgminer_gpus(source, to);
  if (const Value* devices = source.take("device")) to.file.set("devices", within_platforms(*devices));
  for (const char* key : hardware_keys) {
    if (source.take(key)) to.remarks.hardware.emplace_back(key);
  }
}

}  // namespace sluice::config
