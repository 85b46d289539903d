// XMRig 6, and the older format of xmrig-amd and webchain-miner.
#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include "base/text.h"
#include "config/choice.h"
#include "config/import/translation.h"
#include "config/tables.h"

namespace sluice::config {
namespace {

Json translate_pool(const Json& item, bool is_old, Remarks& remarks) {
  Source source(item, remarks, "pools.");
  Json pool = Json::object().from(item.origin());
  if (is_old) pool.set("variant", item.with_text("auto"));
  source.take("sni");  // It is always sent.
  source.finish(keys_of(pool_table()), pool);
  return pool;
}

void translate_api(Source& source, Translation& to) {
  Json http = Json::object();
  if (const Json* section = source.take("http"))
    Source(*section, to.remarks, "http.").finish(keys_of(http_table()), http);
  if (const Json* section = source.take("api")) {
    Source api(*section, to.remarks, "api.");
    api.copy({"id", "worker-id", "port", "access-token", "restricted"}, http);
    if (api.take("port")) http.set("enabled", Json(whole_of(*api.take("port")) != 0U));
    api.finish();
  }
  to.file.set("http", http);
}

// The key of the profile that XMRig would use for an algorithm, or empty.
std::string_view profile_for(std::string_view name, const Json& backend) {
  constexpr std::array from_cn2{"cn/r", "cn/half", "cn/rwz", "cn/zls", "cn/double"};
  constexpr std::array series_it_has{"cn", "cn-lite", "cn-heavy", "cn-pico", "kawpow"};
  const std::string_view series = name.substr(0, name.find('/'));
  const bool has_it = std::ranges::count(series_it_has, series) > 0 && name != "cn/gpu";
  const std::string_view relative = std::ranges::count(from_cn2, name) > 0 ? "cn/2" : name;
  for (std::string_view key : {name, relative, series, std::string_view("*")}) {
    // The stock file switches these two off, which no user chose.
    const bool is_stock = truth_of(backend[key]) == false && (key == "cn/0" || key == "cn-lite/0");
    if (is_stock || (!has_it && key != name)) continue;
    key = backend[key].string().value_or(key);
    if (backend.find(key)) return key;
  }
  return "";
}

void translate_tuning(Source& source, Json& entry, Translation& to) {
  for (const char* key : {"intensity", "worksize", "mem_chunk"}) {
    if (const Json* value = source.take(key)) to.tune(entry, key, *value);
  }
  if (const Json* threads = source.take("threads"); threads && !threads->items().empty()) {
    to.tune(entry, "threads", threads->with_text(std::to_string(threads->items().size())));
  }
  const Json* layout = source.take("strided_index");
  if (!layout) return;
  if (layout->items().size() > 1 && whole_of(layout->items()[0]) == 2U)
    to.tune(entry, "mem_chunk", layout->items()[1]);
  if (!layout->items().empty()) layout = layout->items().data();
  // xmr-stak's layout 3 is chunked too.
  to.tune(entry, "strided_index", whole_of(*layout) == 3U ? layout->with_text("2") : *layout);
}

void translate_profile(const Json& profile, const Algorithm& algorithm, const Json& platform, bool is_cuda,
                       Translation& to) {
  const Json name = Json(algorithm.name);
  if (truth_of(profile) == false) {
    return to.add_gpu(
        gpu_entry(profile.with_text("all"), platform).set("algo", name).set("enabled", profile));
  }
  for (const Json& item : profile.items()) {
    Source source(item, to.remarks, is_cuda ? "cuda." : "opencl.");
    Json entry = gpu_entry(source.take("index") ? *source.take("index") : item.with_text("0"), platform)
                     .set("algo", name);
    if (!is_cuda) translate_tuning(source, entry, to);
    source.finish(is_cuda ? std::vector<std::string>() : keys_of(gpu_table()), entry);
    to.add_gpu(entry);
  }
}

void translate_backend(const Json& section, bool is_cuda, Translation& to) {
  if (!section.find("enabled") || !Switch::read(*section.find("enabled"))) return;
  Source source(section, to.remarks, is_cuda ? "cuda." : "opencl.");
  source.take("enabled");
  if (!is_cuda) source.copy({"cache>opencl-cache", "loader>opencl-loader"}, to.file);
  const Json* const named = source.take("platform");
  const Json platform = named && !is_cuda ? *named : section.with_text(is_cuda ? "NVIDIA" : "AMD");
  if (is_cuda) to.remarks.notices.emplace_back("the cards of the \"cuda\" section mine through OpenCL");
  to.file.set("only-listed", Json(true));

  bool has_gpus = false;
  for (const Algorithm& algorithm : algorithms()) {
    const std::string_view key = profile_for(algorithm.name, section);
    if (key.empty()) continue;
    has_gpus = has_gpus || !section[key].items().empty();
    source.take(key);
    source.take(algorithm.name);
    translate_profile(section[key], algorithm, platform, is_cuda, to);
  }
  const Json* const hint = source.take("devices-hint");
  source.finish();
  if (!hint && has_gpus) return;
  for (const Json& index : comma_list(hint ? *hint : section.with_text("all")))
    to.add_gpu(gpu_entry(index, platform));
}

void translate_old_gpus(const Json& file, Source& source, Translation& to) {
  source.copy({"opencl-loader", "cache>opencl-cache"}, to.file);
  const Json* const platform = source.take("opencl-platform");
  const Json* const threads = file.find("threads");
  // In webchain-miner they are the CPU's.
  if (!threads || threads->items().empty() || !has_any(threads->items()[0], {"index"})) {
    if (platform) to.file.set("opencl-platform", *platform);
    return;
  }
  for (const Json& thread : source.take_list("threads"))
    translate_thread(thread, platform ? *platform : Json(0), to);
}

}  // namespace

bool is_xmrig(const Json& file) {
  const Json* const pools = file.find("pools");
  return has_any(file, {"opencl", "cuda", "cpu", "randomx", "api", "autosave", "donate-level",
                        "donate-over-proxy", "threads", "av", "cache", "huge-pages", "max-cpu-usage",
                        "cpu-affinity", "cpu-priority", "safe", "health-print-time", "title", "dns"}) ||
         (pools && std::ranges::any_of(pools->items(), [](const Json& pool) {
            return has_any(pool, {"sni", "self-select"});
          }));
}

void translate_thread(const Json& thread, const Json& platform, Translation& to) {
  Source source(thread, to.remarks, "threads.");
  if (!source.take("index")) refuse(thread, "\"index\" is missing");
  Json entry = gpu_entry(*source.take("index"), platform);
  translate_tuning(source, entry, to);
  source.finish(keys_of(gpu_table()), entry);
  to.file.set("only-listed", Json(true));
  to.add_gpu(entry);
}

void translate_xmrig(const Json& file, Translation& to) {
  const bool is_old = !has_any(file, {"opencl", "cuda", "cpu", "randomx", "http"});
  Source source(file, to.remarks);
  if (const Json* level = source.take("verbose"))
    to.file.set("verbose", whole_of(*level) > 1U ? Json(true) : *level);
  Json pools = Json::array();
  for (const Json& item : source.take_list("pools"))
    pools.push(translate_pool(item, is_old && file.find("algo"), to.remarks));
  if (file.find("pools")) to.file.set("pools", pools);
  translate_api(source, to);

  if (is_old) translate_old_gpus(file, source, to);
  if (const Json* section = source.take("opencl")) translate_backend(*section, false, to);
  if (const Json* section = source.take("cuda")) translate_backend(*section, true, to);
  const Json* const cpu = source.take("cpu");
  const Json* const enabled = cpu && cpu->find("enabled") ? cpu->find("enabled") : cpu;
  if (cpu && truth_of(*enabled) != false)
    to.remarks.warnings.emplace_back("the \"cpu\" section is enabled, but sluice mines only on GPUs");
  source.finish(keys_of(general_table()), to.file);
}

void apply_variant(const Json& value, PoolSettings& pool) {
  std::string variant = lower_case(Name::read(value).value_or("auto"));
  if (variant.starts_with('!')) variant.erase(0, 1);
  const bool is_automatic = variant == "auto" || variant == "-1";
  const std::string_view name = pool.algorithm ? pool.algorithm->name : is_automatic ? "" : "cn";
  const std::string series(name.substr(0, name.find('/')));
  if (!series.starts_with("cn")) return;
  if (is_automatic) {
    pool.auto_variant = name == "cn/0" || name == "cn/1";
    if (!pool.auto_variant && name != "cn-lite/0") return;
    variant = '1';
  }
  choose_algorithm(pool, value.with_text(series + '/' + variant));
}

}  // namespace sluice::config
