// Each of xmr-stak's files gives its own keys, so their order does not matter.
#include <algorithm>
#include <map>
#include <string>
#include <string_view>
#include <vector>
#include "base/text.h"
#include "config/import/translation.h"
#include "config/tables.h"

namespace sluice::config {
namespace {

Json translate_pools(std::vector<Json> items, Remarks& remarks) {
  const auto lightness = [](const Json& item) {
    const Json* const weight = item.find("pool_weight");
    return weight ? -Duration{0, 1e18}.read(*weight).count() : 0;
  };
  std::ranges::stable_sort(items, {}, lightness);
  Json pools = Json::array();
  for (const Json& item : items) {
    Source source(item, remarks, "pool_list.");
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

void translate_gpus(Source& source, Translation& to) {
  const Json* const platform = source.take("platform_index");
  for (const Json& thread : source.take_list("gpu_threads_conf")) {
    if (!thread.find("blocks")) {
      translate_thread(thread, platform ? *platform : Json(0), to);
    } else if (const Json* index = thread.find("index")) {
      to.add_gpu(gpu_entry(*index, Json("NVIDIA")));
    }
  }
  to.file.set("only-listed", Json(true));
}

void translate_http(Source& source, Translation& to) {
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

Json algorithm_of_currency(const Json& currency) {
  // Its coins. Its names for algorithms are among their aliases.
  // clang-format off
  static const std::map<std::string, std::string_view> table{
      {"qrl", "cn/1"}, {"lethean", "cn/r"}, {"masari", "cn/half"}, {"torque", "cn/half"}, {"graft", "cn/rwz"},
      {"zelerius", "cn/zls"}, {"bbscoin", "cn-lite/1"}, {"haven", "cn-heavy/xhv"}, {"bittube", "cn-heavy/tube"},
      {"plenteum", "cn-pico"}, {"ryo", "cn/gpu"}};
  // clang-format on
  const auto row = table.find(lower_case(trim(currency.scalar())));
  return row == table.end() ? currency : currency.with_text(row->second);
}

void translate_xmr_stak(const Json& file, Translation& to) {
  Source source(file, to.remarks);
  source.copy(
      {"call_timeout>timeout", "retry_time>retry-pause", "h_print_time>print-time", "output_file>log-file"},
      to.file);
  if (const Json* currency = source.take("currency")) to.file.set("algo", algorithm_of_currency(*currency));
  if (file.find("pool_list"))
    to.file.set("pools", translate_pools(source.take_list("pool_list"), to.remarks));
  if (has_any(file, {"gpu_threads_conf"})) translate_gpus(source, to);
  if (source.take("cpu_threads_conf"))
    to.remarks.warnings.emplace_back("cpu_threads_conf is set, but sluice mines only on GPUs");
  translate_http(source, to);
  source.finish(keys_of(general_table()), to.file);
}

}  // namespace sluice::config
