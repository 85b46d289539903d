// XMRig 6, and the older format of xmrig-amd and webchain-miner.
#include <algorithm>
#include <array>

#include "config/import/files.h"
#include "config/tables.h"

namespace sluice::config {
namespace {

Json import_xmrig_pool(const Json& item, bool is_old, Remarks& remarks) {
  ImportedObject source(item, remarks, "pools.");
  Json pool = Json::object().from(item.origin());
  if (is_old) pool.set("variant", item.with_text("auto"));
  source.take("sni");  // sluice always sends it.
  source.finish(keys_of(pool_table()), pool);
  return pool;
}

// XMRig names the algorithm or the coin with each pool. Null unless all pools agree.
Json common_algorithm(const Json& pools) {
  std::optional<Json> common;
  for (const Json& pool : pools.items()) {
    if (pool.find("enabled") && !Switch::read(pool["enabled"])) continue;
    const Json& name = pool.find("algo") ? pool["algo"] : pool["coin"];
    if (common && common->scalar() != name.scalar()) return {};
    common = name;
  }
  return common.value_or(Json());
}

void import_api(ImportedObject& source, ImportedSettings& to) {
  Json http = Json::object();
  if (const Json* section = source.take("http"))
    ImportedObject(*section, to.remarks, "http.").finish(keys_of(http_table()), http);
  if (const Json* section = source.take("api")) {
    ImportedObject api(*section, to.remarks, "api.");
    api.copy({"id", "worker-id", "port", "access-token", "restricted"}, http);
    if (api.take("port")) http.set("enabled", Json(whole_of(*api.take("port")) != 0U));
    api.finish();
  }
  to.file.set("http", http);
}

// Where XMRig looks for an algorithm's GPU profile, after the algorithm's own name.
struct ProfileKeys {
  std::string_view algorithms;
  std::string_view keys;
  bool is_off_in_stock_file = false;  // No user chose that, so it is ignored.
};

constexpr auto profile_keys = std::to_array<ProfileKeys>({
    {"cn/0", "cn *", true},
    {"cn/1 cn/2 cn/fast cn/xao cn/rto cn/ccx cn/upx2", "cn *"},
    {"cn/r cn/half cn/rwz cn/zls cn/double", "cn/2 cn *"},
    {"cn-lite/0", "cn-lite *", true},
    {"cn-lite/1", "cn-lite *"},
    {"cn-heavy/0 cn-heavy/tube cn-heavy/xhv", "cn-heavy *"},
    {"cn-pico cn-pico/tlo", "cn-pico *"},
    {"kawpow", "*"},
});

// The key of the profile that XMRig would use for an algorithm, or empty.
std::string_view profile_for(std::string_view name, const Json& backend) {
  const auto row =
      std::ranges::find_if(profile_keys, [&](const auto& it) { return is_one_of(name, it.algorithms); });
  const ProfileKeys fallback = row == profile_keys.end() ? ProfileKeys{} : *row;
  std::vector<std::string_view> keys = split(fallback.keys, ' ');
  if (!fallback.is_off_in_stock_file || truth_of(backend[name]) != false) keys.insert(keys.begin(), name);
  for (std::string_view key : keys) {
    key = backend[key].string().value_or(key);  // A profile may name another.
    if (backend.find(key)) return key;
  }
  return "";
}

// An entry of a profile in XMRig, of "threads" in xmrig-amd, or of "gpu_threads_conf" in xmr-stak.
Json entry_of_thread(const Json& thread, const Json& platform, Remarks& remarks) {
  ImportedObject source(thread, remarks, "threads.");
  Json entry = gpu_entry(source.take_or("index", thread.with_text("0")), platform);
  source.copy({"intensity", "worksize", "mem_chunk"}, entry);
  if (const Json* threads = source.take("threads"); threads && !threads->items().empty()) {
    entry.set("threads", threads->with_text(std::to_string(threads->items().size())));
  }
  // XMRig 6 writes [layout, chunk]. Layout 2 is chunked, and so is xmr-stak's 3.
  const Json given = source.take_or("strided_index", {});
  const Json& layout = given.is_array() ? given[0] : given;
  entry.set("strided_index", whole_of(layout) == 3U ? layout.with_text("2") : layout);
  if (whole_of(layout) == 2U && !given[1].is_null()) entry.set("mem_chunk", given[1]);
  source.finish(keys_of(gpu_table()), entry);
  return entry;
}

void import_backend(const Json& section, bool is_cuda, ImportedSettings& to) {
  if (!section.find("enabled") || !Switch::read(*section.find("enabled"))) return;
  ImportedObject source(section, to.remarks, is_cuda ? "cuda." : "opencl.");
  source.take("enabled");
  if (!is_cuda) source.copy({"cache>opencl-cache", "loader>opencl-loader"}, to.file);
  const Json* const named = source.take("platform");
  const Json platform = named && !is_cuda ? *named : section.with_text(is_cuda ? "NVIDIA" : "AMD");
  if (is_cuda)
    to.remarks.notices.emplace_back(
        "the GPUs of the \"cuda\" section mine through OpenCL, without its tuning");
  to.file.set("only-listed", Json(true));

  bool has_gpus = false;
  for (const Algorithm& algorithm : algorithms()) {
    const std::string_view key = profile_for(algorithm.name, section);
    if (key.empty()) continue;
    has_gpus = has_gpus || !section[key].items().empty();
    source.take(key);
    source.take(algorithm.name);
    if (truth_of(section[key]) == false)
      to.add_gpu(
          gpu_entry(section.with_text("all"), platform).set("algo", algorithm.name).set("enabled", false));
    for (const Json& thread : section[key].items()) {
      // Nothing but the index of a CUDA thread means anything to OpenCL.
      Json entry = is_cuda ? gpu_entry(ImportedObject(thread, to.remarks).take_or("index", 0), platform)
                           : entry_of_thread(thread, platform, to.remarks);
      to.add_gpu(entry.set("algo", algorithm.name));
    }
  }
  const Json* const hint = source.take("devices-hint");
  source.finish();
  if (!hint && has_gpus) return;
  for (const Json& index : comma_list(hint ? *hint : section.with_text("all")))
    to.add_gpu(gpu_entry(index, platform));
}

void import_old_gpus(const Json& file, ImportedObject& source, ImportedSettings& to) {
  source.copy({"cache>opencl-cache"}, to.file);
  // webchain-miner's threads are the CPU's, and have no index.
  if (!has_any(file["threads"][0], {"index"})) return;
  for (const Json& thread : source.take_list("threads"))
    import_thread(thread, source.take_or("opencl-platform", 0), to);
}

}  // namespace

bool is_xmrig(const Json& file) {
  return has_any(file, {"opencl", "cuda", "cpu", "randomx", "api", "autosave", "donate-level",
                        "donate-over-proxy", "threads", "av", "cache", "huge-pages", "max-cpu-usage",
                        "cpu-affinity", "cpu-priority", "safe", "health-print-time", "title", "dns"}) ||
         any_pool_has(file, {"sni", "self-select"});
}

void import_thread(const Json& thread, const Json& platform, ImportedSettings& to) {
  to.add_gpu(entry_of_thread(thread, platform, to.remarks));
  if (!thread.find("index")) refuse(thread, "\"index\" is missing");
  to.file.set("only-listed", true);
}

void import_xmrig_amd_lists(const Json& lists, ImportedSettings& to) {
  const std::vector<Json> indexes = comma_list(lists.find("index") ? lists["index"] : Json("0"));
  for (std::size_t number = 0; number < indexes.size(); ++number) {
    Json thread = Json::object({{"index", indexes[number]}});
    for (const auto& [key, list] : lists.members()) {
      const std::vector<Json> items = comma_list(list);
      const Json& item = items[std::min(number, items.size() - 1)];  // A short list repeats its last item.
      const auto launch = split(item.scalar(), 'x');  // "896x8" is an intensity and a worksize.
      thread.set(key == "launch" ? "intensity" : key, item.with_text(launch[0]));
      if (key == "launch") thread.set("worksize", item.with_text(launch.size() > 1 ? launch[1] : "8"));
    }
    import_thread(thread, "*", to);
  }
}

void import_xmrig(const Json& file, ImportedSettings& to) {
  const bool is_old = !has_any(file, {"opencl", "cuda", "cpu", "randomx", "http"});
  ImportedObject source(file, to.remarks);
  if (const Json* level = source.take("verbose"))
    to.file.set("verbose", whole_of(*level) > 1U ? Json(true) : *level);
  Json pools = Json::array();
  for (const Json& item : source.take_list("pools"))
    pools.push(import_xmrig_pool(item, is_old && file.find("algo"), to.remarks));
  if (file.find("pools")) to.file.set("pools", pools);
  if (!file.find("algo") && !file.find("coin")) to.file.set("algo", common_algorithm(pools));
  import_api(source, to);

  if (is_old) import_old_gpus(file, source, to);
  if (const Json* section = source.take("opencl")) import_backend(*section, false, to);
  if (const Json* section = source.take("cuda")) import_backend(*section, true, to);
  const Json* const cpu = source.take("cpu");
  const Json* const enabled = cpu && cpu->find("enabled") ? cpu->find("enabled") : cpu;
  if (cpu && truth_of(*enabled) != false)
    to.remarks.warnings.emplace_back("the \"cpu\" section is enabled, but sluice mines only on GPUs");
  source.finish(keys_of(general_table()), to.file);
}

}  // namespace sluice::config
