// XMRig 6, and the older format of xmrig-amd and webchain-miner.
#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include "base/text.h"
#include "config/foreign/translation.h"
#include "config/formats.h"

namespace sluice::config {
namespace {

Value translate_pool(const Value& item, bool is_old, Remarks& remarks) {
  Source source(item, remarks, "pools.");
  Value pool{.kind = Value::Kind::object, .origin = item.origin};
  if (is_old) pool.set("variant", item.with_text("auto"));
  source.copy(
      {"url", "user", "pass", "algo", "coin", "variant", "rig-id", "worker-id", "keepalive", "nicehash",
       "enabled", "tls", "tls-fingerprint", "socks5", "daemon", "daemon-poll-interval", "daemon-job-timeout"},
      pool);
  source.take("sni");  // It is always sent.
  return pool;
}

void translate_api(Source& source, Translation& to) {
  Value http = Value::object();
  if (const Value* section = source.take("http")) {
    Source(*section, to.remarks, "http.")
        .copy({"enabled", "host", "port", "access-token", "restricted"}, http);
  }
  if (const Value* section = source.take("api")) {
    Source api(*section, to.remarks, "api.");
    api.copy({"id", "worker-id", "port", "access-token", "restricted"}, http);
    if (api.take("port")) http.set("enabled", Value::boolean(whole_of(*api.take("port")) != 0U));
  }
  to.file.set("http", http);
}

// The profile that XMRig would use for an algorithm.
const Value* profile_for(const Algorithm& algorithm, const Value& backend) {
  const std::string_view name = algorithm.name;
  constexpr std::array from_cn2{"cn/r", "cn/half", "cn/rwz", "cn/zls", "cn/double"};
  const std::string_view relative = std::ranges::count(from_cn2, name) > 0 ? "cn/2" : name;
  for (const std::string_view key : {name, relative, name.substr(0, name.find('/')), std::string_view("*")}) {
    const Value* profile = backend.find(key);
    if (profile && profile->kind == Value::Kind::text) profile = backend.find(profile->text);
    // The stock file switches these two off, which no user chose.
    if (profile && truth_of(*profile) == false && (key == "cn/0" || key == "cn-lite/0")) continue;
    if (profile) return profile;
  }
  return nullptr;
}

void translate_tuning(Source& source, Value& entry, Translation& to) {
  for (const char* key : {"intensity", "worksize", "mem_chunk"}) {
    if (const Value* value = source.take(key)) to.tune(entry, key, *value);
  }
  if (const Value* threads = source.take("threads"); threads && !threads->items.empty()) {
    to.tune(entry, "threads", threads->with_text(std::to_string(threads->items.size())));
  }
  const Value* layout = source.take("strided_index");
  if (!layout) return;
  if (layout->items.size() > 1 && whole_of(layout->items[0]) == 2U)
    to.tune(entry, "mem_chunk", layout->items[1]);
  if (!layout->items.empty()) layout = layout->items.data();
  // xmr-stak's layout 3 is chunked too.
  to.tune(entry, "strided_index", whole_of(*layout) == 3U ? layout->with_text("2") : *layout);
}

void translate_profile(const Value& profile, const Algorithm& algorithm, const Value& platform, bool is_cuda,
                       Translation& to) {
  const Value name = Value::string(algorithm.name);
  if (truth_of(profile) == false) {
    return to.add_gpu(
        gpu_entry(profile.with_text("all"), platform).set("algo", name).set("enabled", profile));
  }
  for (const Value& item : profile.items) {
    Source source(item, to.remarks, is_cuda ? "cuda." : "opencl.");
    Value entry = gpu_entry(source.take("index") ? *source.take("index") : item.with_text("0"), platform)
                      .set("algo", name);
    if (!is_cuda) translate_tuning(source, entry, to);
    to.add_gpu(entry);
  }
}

void translate_backend(const Value& section, bool is_cuda, Translation& to) {
  if (!section.find("enabled") || !Switch::read(*section.find("enabled"))) return;
  Source source(section, to.remarks, section.key + '.');
  source.take("enabled");
  if (!is_cuda) source.copy({"cache>opencl-cache", "loader>opencl-loader"}, to.file);
  const Value* const named = source.take("platform");
  const Value platform = named && !is_cuda ? *named : section.with_text(is_cuda ? "NVIDIA" : "AMD");
  if (is_cuda) to.remarks.notices.emplace_back("the cards of the \"cuda\" section mine through OpenCL");
  to.file.set("only-listed", Value::boolean(true));

  bool has_cards = false;
  for (const Algorithm& algorithm : algorithms()) {
    const Value* const profile = profile_for(algorithm, section);
    if (!profile) continue;
    has_cards = has_cards || !profile->items.empty();
    source.take(profile->key);
    source.take(algorithm.name);
    translate_profile(*profile, algorithm, platform, is_cuda, to);
  }
  const Value* const hint = source.take("devices-hint");
  if (!hint && has_cards) return;
  for (const Value& index : comma_list(hint ? *hint : section.with_text("all")))
    to.add_gpu(gpu_entry(index, platform));
}

void translate_old_gpus(const Value& file, Source& source, Translation& to) {
  source.copy({"opencl-loader", "cache>opencl-cache"}, to.file);
  const Value* const platform = source.take("opencl-platform");
  const Value* const threads = file.find("threads");
  // In webchain-miner they are the CPU's.
  if (!threads || threads->items.empty() || !has_any(threads->items[0], {"index"})) {
    if (platform) to.file.set("opencl-platform", *platform);
    return;
  }
  for (const Value& thread : source.take_list("threads"))
    translate_thread(thread, platform ? *platform : Value::number(0), to);
}

}  // namespace

bool is_xmrig(const Value& file) {
  const Value* const pools = file.find("pools");
  return has_any(file, {"opencl", "cuda", "cpu", "randomx", "api", "autosave", "donate-level",
                        "donate-over-proxy", "threads", "av", "cache", "huge-pages", "max-cpu-usage",
                        "cpu-affinity", "cpu-priority", "safe", "health-print-time", "title", "dns"}) ||
         (pools && std::ranges::any_of(pools->items, [](const Value& pool) {
            return has_any(pool, {"sni", "self-select"});
          }));
}

void translate_thread(const Value& thread, const Value& platform, Translation& to) {
  Source source(thread, to.remarks, "threads.");
  if (!source.take("index")) thread.refuse("\"index\" is missing");
  Value entry = gpu_entry(*source.take("index"), platform);
  translate_tuning(source, entry, to);
  to.file.set("only-listed", Value::boolean(true));
  to.add_gpu(entry);
}

void translate_xmrig(const Value& file, Translation& to) {
  const bool is_old = !has_any(file, {"opencl", "cuda", "cpu", "randomx", "http"});
  Source source(file, to.remarks);
  source.copy({"algo", "retries", "retry-pause", "print-time", "log-file", "syslog", "colors", "background",
               "user-agent", "watch", "pause-on-battery"},
              to.file);
  if (const Value* level = source.take("verbose"))
    to.file.set("verbose", whole_of(*level) > 1U ? Value::boolean(true) : *level);
  Value pools = Value::list();
  for (const Value& item : source.take_list("pools"))
    pools.items.push_back(translate_pool(item, is_old && file.find("algo"), to.remarks));
  if (file.find("pools")) to.file.set("pools", pools);
  translate_api(source, to);

  if (is_old) return translate_old_gpus(file, source, to);
  for (const char* backend : {"opencl", "cuda"}) {
    if (const Value* section = source.take(backend)) translate_backend(*section, section->key == "cuda", to);
  }
  const Value* const cpu = source.take("cpu");
  const Value* const enabled = cpu && cpu->find("enabled") ? cpu->find("enabled") : cpu;
  if (cpu && truth_of(*enabled) != false)
    to.remarks.warnings.emplace_back("the \"cpu\" section is enabled, but sluice mines only on GPUs");
}

}  // namespace sluice::config
