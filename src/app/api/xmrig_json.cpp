// The API's JSON, in XMRig's layout, so that the tools written for XMRig can read it.
#include <uv.h>

#include <algorithm>
#include <cmath>
#include <thread>

#include "app/api/views.h"
#include "app/reports/problems.h"
#include "app/stats/sensors.h"
#include "base/text.h"
#include "base/version.h"
#include "crypto/coin.h"
#include "platform/machine.h"

namespace sluice {
namespace {

Json rounded_to_hundredths(std::optional<double> value) {
  return value ? Json(std::round(*value * 100) / 100) : Json();
}

Json whole(double value) {
  return static_cast<std::uint64_t>(std::clamp(value, 0.0, 0x1p63));
}

Json hashrate_array(const Hashrates& rates) {
  return Json::array(
      {rounded_to_hundredths(rates[0]), rounded_to_hundredths(rates[1]), rounded_to_hundredths(rates[2])});
}

Json name_of(const Algorithm* algorithm) {
  return algorithm ? Json(algorithm->name) : Json();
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

// The members that "results" and "connection" have in common.
Json with_totals(Json object, const GroupSnapshot& group, Seconds uptime, int version) {
  const auto accepted = static_cast<double>(group.stats.total.accepted);
  const double average = accepted > 0 ? uptime.count() / accepted : 0;
  object.add("avg_time", whole(average))
      .add("avg_time_ms", whole(average * 1000))
      .add("hashes_total", whole(group.stats.hashes));
  return version == 1 ? object.add("error_log", Json::array()) : object;
}

Json difficulty(const GroupSnapshot& group) {
  return whole(group.job ? std::round(group.job->target.expected_hashes()) : 0);
}

Json results(const GroupSnapshot& group) {
  Json best = Json::array();
  for (const double hashes : group.stats.best) best.push(whole(hashes));
  const ShareCounts shares = group.stats.total;
  return Json::object({{"diff_current", difficulty(group)},
                       {"shares_good", shares.accepted},
                       {"shares_total", shares.accepted + shares.rejected()},
                       {"shares_stale", shares.stale},
                       {"shares_invalid", shares.invalid},
                       {"best", best}});
}

Json connection(const GroupSnapshot& group) {
  const ConnectionStatus& it = group.connection;
  const double uptime = it.uptime.value_or(Seconds{}).count();
  return Json::object({{"pool", it.pool},
                       {"backup", group.is_on_backup()},
                       {"ip", it.peer.address},
                       {"uptime", whole(uptime)},
                       {"uptime_ms", whole(uptime * 1000)},
                       {"ping", whole(group.stats.latency.count() * 1000)},
                       {"failures", it.failures},
                       {"tls", it.peer.tls_version},
                       {"tls-fingerprint", it.peer.fingerprint},
                       {"algo", name_of(group.algorithm)},
                       {"diff", difficulty(group)},
                       {"job", group.job ? Json(printable(group.job->id)) : Json()},
                       {"accepted", group.stats.total.accepted},
                       {"rejected", group.stats.total.rejected()}});
}

Json pool_hashrate_of(const PoolHashrateMeter& meter) {
  if (!meter.pool()) return {};
  return Json::object({{"rate", rounded_to_hundredths(meter.pool())},
                       {"own_rate", rounded_to_hundredths(meter.local())},
                       {"chance", rounded_to_hundredths(meter.luck())},
                       {"seconds", rounded_to_hundredths(meter.time().count())}});
}

// Null if no sensor can be read.
Json health_of(const GpuStatus& gpu) {
  Json health = Json::object({{"hashrate_per_watt", rounded_to_hundredths(gpu.rate_per_watt())}});
  bool is_known = false;
  for (const Sensor& sensor : gpu_sensors) {
    const std::optional<double> value = gpu.reading.*sensor.value;
    health.add(sensor.json_key, value ? whole(std::round(*value)) : Json());
    is_known |= value.has_value();
  }
  return is_known ? health : Json();
}

Json thread_of(const GpuStatus& gpu, const GpuStats& stats) {
  const opencl::Device& device = *gpu.device;
  const KernelSettings& settings = gpu.settings;
  const auto& address = device.identity.pci_address;
  const std::string halt = gpu.disabled ? "retired" : gpu.halt();
  Json thread = Json::object({{"index", gpu.index},
                              {"intensity", settings.intensity},
                              {"worksize", settings.worksize},
                              {"strided_index", Json::array({settings.strided_index, settings.mem_chunk})},
                              {"threads", Json::array(std::vector<Json>(settings.threads.value_or(1), -1))},
                              {"affinity", -1},
                              {"hashrate", hashrate_array(gpu.rates)},
                              {"paid", pool_hashrate_of(stats.meter)},
                              {"board", printable(device.name)},
                              {"name", printable(device.name)},
                              {"bus_id", address ? Json(address->substr(address->find(':') + 1)) : Json()},
                              {"cu", device.compute_units},
                              {"global_mem", device.memory},
                              {"kernel", settings.kernel},
                              {"dual_intensity", settings.dual_intensity},
                              {"state", halt.empty() ? "ok" : printable(halt)},
                              {"slowed", gpu.slowed().empty() ? Json() : Json(gpu.slowed())},
                              {"paused_time", rounded_to_hundredths(stats.paused.count())},
                              {"accepted", stats.shares.accepted},
                              {"rejected", stats.shares.rejected()},
                              {"stale", stats.shares.stale},
                              {"invalid", stats.shares.invalid},
                              {"wrong", gpu.wrong},
                              {"errors", gpu.errors}});
  const Json health = health_of(gpu);
  return health.is_null() ? thread : thread.add("health", health);
}

// The part of the summary that describes one group.
Json group_of(const ApiState& state, std::size_t number, int version) {
  const Snapshot& now = state.now;
  const GroupSnapshot& group = now.groups[number];
  const double highest = state.histories[number].highest;
  Json rates = Json::object({{"total", hashrate_array(group.total_hashrates())},
                             {"highest", highest > 0 ? rounded_to_hundredths(highest) : Json()}});
  Json rows = Json::array();
  Json gpus = Json::array();
  for (const GpuStatus& gpu : group.gpus) {
    rows.push(hashrate_array(gpu.rates));
    gpus.push(gpu.index);
  }
  if (version == 1) rates.add("threads", rows);
  const TimeSpent& time = group.stats.time;
  return Json::object({{"algo", name_of(group.algorithm)},
                       {"coin", group.coin ? Json(group.coin->ticker) : Json()},
                       {"dual", group.is_dual},
                       {"gpus", gpus},
                       {"hashrate", rates},
                       {"paid", pool_hashrate_of(group.stats.meter)},
                       {"time", Json::object({{"mining", rounded_to_hundredths(time.mining.count())},
                                              {"backup", rounded_to_hundredths(time.backup.count())},
                                              {"paused", rounded_to_hundredths(time.paused.count())},
                                              {"offline", rounded_to_hundredths(time.offline.count())}})},
                       {"results", with_totals(results(group), group, now.uptime, version)},
                       {"connection", with_totals(connection(group), group, now.uptime, version)}});
}

Json pools_of(const Snapshot& now) {
  std::map<std::string, ShareCounts> counts = now.journal.by_pool;
  for (const GroupSnapshot& group : now.groups) {
    for (const std::string& pool : group.pools) counts.try_emplace(pool);
  }
  Json pools = Json::array();
  for (const auto& [pool, it] : counts)
    pools.push(Json::object(
        {{"pool", pool}, {"accepted", it.accepted}, {"stale", it.stale}, {"invalid", it.invalid}}));
  return pools;
}

Json problems_of(const Snapshot& now) {
  Json problems = Json::array();
  for (const Problem& it : find_problems(now)) {
    problems.push(Json::object({{"text", it.text},
                                {"gpus", Json::array({it.gpus.begin(), it.gpus.end()})},
                                {"fault", it.is_fault}}));
  }
  return problems;
}

Json earnings_of(const Earnings& it) {
  return Json::object({{"revenue", it.revenue}, {"cost", it.cost}, {"profit", it.profit()}});
}

Json profit_of(const ProfitEstimate& estimate) {
  Json gpus = Json::array();
  for (const auto& [gpu, earnings] : estimate.by_gpu) gpus.push(earnings_of(earnings).add("gpu", gpu));
  return earnings_of(estimate.total()).add("price_age", whole(estimate.price_age.count())).add("gpus", gpus);
}

Json events_of(const Journal& journal) {
  Json events = Json::array();
  for (const Event& it : journal.events) {
    events.push(Json::object({{"event", it.kind},
                              {"text", it.text},
                              {"gpus", Json::array({it.gpus.begin(), it.gpus.end()})},
                              {"uptime", rounded_to_hundredths(it.uptime.count())},
                              {"time", std::int64_t{std::chrono::system_clock::to_time_t(it.time)}}}));
  }
  return events;
}

}  // namespace

Json summary_of(const ApiState& state, int version) {
  const Snapshot& now = state.now;
  Json names = Json::array();
  for (const Algorithm& algorithm : algorithms()) names.push(algorithm.name);
  const std::string worker = state.settings.worker_id.value_or(host_name());
  Json summary =
      Json::object({{"id", state.settings.id.value_or(to_hex(sha256(bytes_of(worker))).substr(0, 16))},
                    {"worker_id", worker},
                    {"uptime", whole(now.uptime.count())},
                    {"restricted", !state.settings.allows_control()},
                    {"version", sluice::version()},
                    {"kind", "miner"},
                    {"ua", user_agent()},
                    {"paused", now.paused},
                    {"donate_level", 0},
                    {"algorithms", names},
                    {"features", Json::array({"api", "http", "tls", "opencl"})},
                    {"resources", resources()}});
  Json groups = Json::array();
  for (std::size_t number = 0; number < now.groups.size(); ++number)
    groups.push(group_of(state, number, version));
  for (const Json::Member& it : groups.items().front().members()) summary.add(it.key, it.value);
  if (now.groups.size() > 1) summary.add("groups", groups);
  return summary.add("pools", pools_of(now))
      .add("missing_gpus", Json::array({now.missing.begin(), now.missing.end()}))
      .add("profit", now.profit ? profit_of(*now.profit) : Json())
      .add("energy_wh", rounded_to_hundredths(now.journal.joules / 3600))
      .add("problems", problems_of(now))
      .add("events", events_of(now.journal));
}

Json backends_of(const Snapshot& now) {
  Json backends = Json::array();
  for (const GroupSnapshot& group : now.groups) {
    Json threads = Json::array();
    for (const GpuStatus& gpu : group.gpus) threads.push(thread_of(gpu, group.stats.of(gpu.index)));
    const opencl::Device& first = *group.gpus.front().device;
    const Json platform = Json::object({{"index", first.identity.platform_index},
                                        {"version", printable(first.platform_version)},
                                        {"name", printable(first.platform_name)},
                                        {"vendor", printable(first.vendor)}});
    backends.push(Json::object({{"type", "opencl"},
                                {"enabled", true},
                                {"algo", name_of(group.algorithm)},
                                {"dual", group.is_dual},
                                {"profile", name_of(group.algorithm)},
                                {"platform", platform},
                                {"hashrate", hashrate_array(group.total_hashrates())},
                                {"threads", threads}}));
  }
  return backends;
}

}  // namespace sluice
