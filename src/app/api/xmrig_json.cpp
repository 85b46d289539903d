#include <uv.h>
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <thread>
#include <vector>
#include "app/api/views.h"
#include "base/text.h"
#include "base/version.h"

namespace sluice {
namespace {

Json rounded(std::optional<double> value) {
  return value ? Json(std::round(*value * 100) / 100) : Json();
}

Json whole(double value) {
  return static_cast<std::uint64_t>(std::clamp(value, 0.0, 0x1p63));
}

Json triple(const Rates& rates) {
  return Json::array({rounded(rates[0]), rounded(rates[1]), rounded(rates[2])});
}

Json name_of(const Algorithm* algorithm) {
  return algorithm ? Json(algorithm->name) : Json();
}

std::string host_name() {
  std::array<char, UV_MAXHOSTNAMESIZE> name{};
  std::size_t size = name.size();
  uv_os_gethostname(name.data(), &size);
  return name.data();
}

Json resources() {
  std::size_t resident = 0;
  uv_resident_set_memory(&resident);
  std::array<double, 3> load{};
  uv_loadavg(load.data());
  return Json::object({{"memory", Json::object({{"free", uv_get_free_memory()},
                                                {"total", uv_get_total_memory()},
                                                {"resident_set_memory", resident}})},
                       {"load_average", Json::array({load[0], load[1], load[2]})},
                       {"hardware_concurrency", std::thread::hardware_concurrency()}});
}

// What "results" and "connection" both end with.
Json with_totals(Json object, const Snapshot& now, int version) {
  const auto accepted = static_cast<double>(now.tally.total.accepted);
  const double average = accepted > 0 ? now.uptime.count() / accepted : 0;
  object.add("avg_time", whole(average))
      .add("avg_time_ms", whole(average * 1000))
      .add("hashes_total", whole(now.tally.hashes));
  return version == 1 ? object.add("error_log", Json::array()) : object;
}

Json difficulty(const Snapshot& now) {
  return whole(now.job ? std::round(now.job->target.expected_hashes()) : 0);
}

Json results(const Snapshot& now) {
  Json best = Json::array();
  for (const double hashes : now.tally.best) best.push(whole(hashes));
  const ShareCounts shares = now.tally.total;
  return Json::object({{"diff_current", difficulty(now)},
                       {"shares_good", shares.accepted},
                       {"shares_total", shares.accepted + shares.rejected},
                       {"best", best}});
}

Json connection(const Snapshot& now) {
  const ConnectionStatus& it = now.connection;
  const double uptime = it.uptime.value_or(Seconds{}).count();
  return Json::object({{"pool", it.pool},
                       {"ip", it.peer.address},
                       {"uptime", whole(uptime)},
                       {"uptime_ms", whole(uptime * 1000)},
                       {"ping", whole(now.tally.latency.count() * 1000)},
                       {"failures", it.failures},
                       {"tls", it.peer.tls_version},
                       {"tls-fingerprint", it.peer.fingerprint},
                       {"algo", name_of(now.algorithm)},
                       {"diff", difficulty(now)},
                       {"job", now.job ? Json(printable(now.job->id)) : Json()},
                       {"accepted", now.tally.total.accepted},
                       {"rejected", now.tally.total.rejected}});
}

Json thread_of(const opencl::Device& device, const CardStatus& gpu, ShareCounts shares) {
  const KernelSettings& settings = gpu.settings;
  const auto& address = device.identity.pci_address;
  Json thread = Json::object({{"index", gpu.index},
                              {"intensity", settings.intensity},
                              {"worksize", settings.worksize},
                              {"strided_index", Json::array({settings.strided_index, settings.mem_chunk})},
                              {"threads", Json::array(std::vector<Json>(settings.threads.value_or(1), -1))},
                              {"affinity", -1},
                              {"hashrate", triple(gpu.rates)},
                              {"board", printable(device.name)},
                              {"name", printable(device.name)},
                              {"bus_id", address ? Json(address->substr(address->find(':') + 1)) : Json()},
                              {"cu", device.compute_units},
                              {"global_mem", device.memory},
                              {"kernel", settings.kernel},
                              {"state", gpu.retired                     ? "retired"
                                        : gpu.rest.pause_reason.empty() ? "ok"
                                                                        : "paused: " + gpu.rest.pause_reason},
                              {"accepted", shares.accepted},
                              {"rejected", shares.rejected},
                              {"wrong", gpu.wrong},
                              {"errors", gpu.errors}});
  const Reading& it = gpu.reading;
  if (!it.celsius && !it.watts && !it.fan_percent && !it.fan_rpm) return thread;
  const auto known = [](std::optional<double> value) { return value ? whole(std::round(*value)) : Json(); };
  return thread.add("health", Json::object({{"temperature", known(it.celsius)},
                                            {"power", known(it.watts)},
                                            {"rpm", known(it.fan_rpm)},
                                            {"fan", known(it.fan_percent)}}));
}

}  // namespace

Json summary_of(const ApiState& state, int version) {
  const Snapshot& now = state.now;
  Json rates = Json::object({{"total", triple(now.total_rates())},
                             {"highest", state.highest_rate > 0 ? rounded(state.highest_rate) : Json()}});
  Json rows = Json::array();
  for (const CardStatus& gpu : now.gpus) rows.push(triple(gpu.rates));
  if (version == 1) rates.add("threads", rows);
  Json names = Json::array();
  for (const Algorithm& algorithm : algorithms()) names.push(algorithm.name);
  const std::string worker = state.settings.worker_id.value_or(host_name());
  return Json::object({{"id", state.settings.id.value_or(to_hex(sha256(bytes_of(worker))).substr(0, 16))},
                       {"worker_id", worker},
                       {"uptime", whole(now.uptime.count())},
                       {"restricted", !state.settings.allows_control()},
                       {"version", sluice::version()},
                       {"kind", "miner"},
                       {"ua", user_agent()},
                       {"paused", now.paused},
                       {"donate_level", 0},
                       {"algo", name_of(now.algorithm)},
                       {"algorithms", names},
                       {"features", Json::array({"api", "http", "tls", "opencl"})},
                       {"resources", resources()},
                       {"hashrate", rates},
                       {"results", with_totals(results(now), now, version)},
                       {"connection", with_totals(connection(now), now, version)}});
}

Json backends_of(const Snapshot& now) {
  Json threads = Json::array();
  for (std::size_t i = 0; i < now.gpus.size(); ++i)
    threads.push(thread_of(now.devices[i], now.gpus[i], now.tally.of(now.gpus[i].index)));
  const opencl::Device& first = now.devices.front();
  const Json platform = Json::object({{"index", first.identity.platform_index},
                                      {"version", printable(first.platform_version)},
                                      {"name", printable(first.platform_name)},
                                      {"vendor", printable(first.vendor)}});
  return Json::array().push(Json::object({{"type", "opencl"},
                                          {"enabled", true},
                                          {"algo", name_of(now.algorithm)},
                                          {"profile", name_of(now.algorithm)},
                                          {"platform", platform},
                                          {"hashrate", triple(now.total_rates())},
                                          {"threads", threads}}));
}

}  // namespace sluice
