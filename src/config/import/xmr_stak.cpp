// Each of xmr-stak's files gives its own keys, so their order does not matter.
#include <algorithm>

#include "config/import/files.h"
#include "config/tables.h"

namespace sluice::config {
namespace {

Json import_pools(std::vector<Json> items, Remarks& remarks) {
  // The pool with the highest weight is preferred.
  const auto negated_weight = [](const Json& item) {
    const Json* const weight = item.find("pool_weight");
    return weight ? -Duration{0, 1e18}.read(*weight).count() : 0;
  };
  std::ranges::stable_sort(items, {}, negated_weight);
  Json pools = Json::array();
  for (const Json& item : items) {
    ImportedObject source(item, remarks, "pool_list.");
    source.take("pool_weight");
    Json pool = Json::object().from(item.origin());
    source.copy({"pool_address>url", "wallet_address>user", "rig_id>rig-id", "pool_password>pass",
                 "use_nicehash>nicehash", "use_tls>tls"},
                pool);
    if (source.take("tls_fingerprint") && source.is_on("use_tls"))
      source.copy({"tls_fingerprint>tls-fingerprint"}, pool);
    source.finish(keys_of(pool_table()), pool);
    pools.push(pool);
  }
  return pools;
}

void import_gpus(ImportedObject& source, ImportedSettings& to) {
  const Json platform = source.take_or("platform_index", 0);
  for (const Json& thread : source.take_list("gpu_threads_conf")) {
    if (!thread.find("blocks")) {
      import_thread(thread, platform, to);
    } else if (const Json* index = thread.find("index")) {
      to.add_gpu(gpu_entry(*index, Json("NVIDIA")));
    }
  }
  to.file.set("only-listed", Json(true));
}

void import_http(ImportedObject& source, ImportedSettings& to) {
  const Json* const port = source.take("httpd_port");
  const Json* const password = source.take("http_pass");
  const bool has_login = source.take("http_login");
  if (!port || whole_of(*port) == 0U) return;
  Json http = Json::object().set("enabled", Json(true)).set("port", *port);
  if (has_login && password) http.set("access-token", *password);
  to.file.set("http", http);
}

}  // namespace

bool is_xmr_stak(const Json& file) {
  return has_any(
      file, {"pool_list", "currency", "gpu_threads_conf", "cpu_threads_conf", "platform_index",
             "call_timeout", "retry_time", "h_print_time", "httpd_port", "output_file", "verbose_level"});
}

void import_xmr_stak(const Json& file, ImportedSettings& to) {
  ImportedObject source(file, to.remarks);
  source.copy(
      {"call_timeout>timeout", "retry_time>retry-pause", "h_print_time>print-time", "output_file>log-file"},
      to.file);
  if (const Json* currency = source.take("currency"))
    to.file.set("algo", replace_value(*currency, xmr_stak_coins));
  if (file.find("pool_list")) to.file.set("pools", import_pools(source.take_list("pool_list"), to.remarks));
  if (has_any(file, {"gpu_threads_conf"})) import_gpus(source, to);
  if (source.take("cpu_threads_conf"))
    to.remarks.warnings.emplace_back("cpu_threads_conf is set, but sluice mines only on GPUs");
  source.take("auto_tune");  // It counts rounds, and is no misspelling of sluice's own key.
  import_http(source, to);
  source.finish(keys_of(general_table()), to.file);
}

}  // namespace sluice::config
