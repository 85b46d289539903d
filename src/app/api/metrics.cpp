#include <fmt/format.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/api/views.h"
#include "base/text.h"
#include "base/version.h"

namespace sluice {
namespace {

using Labels = std::vector<std::string>;

std::string label(std::string_view name, std::string_view value) {
  std::string text = std::string(name) + "=\"";
  for (const char character : printable(value)) {
    if (character == '"' || character == '\\') text += '\\';
    text += character;
  }
  return text + '"';
}

std::string algorithm_label(const GroupSnapshot& group) {
  return label("algo", group.algorithm ? group.algorithm->name : "");
}

// An unknown value has no sample, and a metric without samples only its description.
class Metrics {
 public:
  explicit Metrics(const Snapshot& now) : now_(now) {}

  void begin(std::string_view name, std::string_view help) {
    name_ = name;
    text_ += fmt::format("# HELP sluice_{0} {1}\n# TYPE sluice_{0} {2}\n", name, help,
                         name.ends_with("_total") ? "counter" : "gauge");
  }
  void sample(const Labels& labels, std::optional<double> value) {
    if (!value) return;
    text_ +=
        fmt::format("sluice_{}{} {}\n", name_, labels.empty() ? "" : '{' + join(labels, ",") + '}', *value);
  }

  void one(std::string_view name, std::string_view help, double value) {
    begin(name, help);
    sample({}, value);
  }

  template <class Getter>
  void each_group(std::string_view name, std::string_view help, Getter value_of) {
    begin(name, help);
    for (const GroupSnapshot& group : now_.groups) sample(with_group({}, group), value_of(group));
  }

  template <class Getter>
  void each_gpu(std::string_view name, std::string_view help, Getter value_of) {
    begin(name, help);
    for (const GroupSnapshot& group : now_.groups) {
      for (const GpuStatus& gpu : group.gpus) {
        sample(with_group({label("gpu", std::to_string(gpu.index)), label("name", gpu.device->name)}, group),
               value_of(gpu, group.stats.of(gpu.index)));
      }
    }
  }

  void each_reading(std::string_view name, std::string_view help,
                    std::optional<double> SensorReading::*member, double scale = 1) {
    each_gpu(name, help, [&](const GpuStatus& gpu, const GpuStats&) {
      const std::optional<double> value = gpu.reading.*member;
      return value ? std::optional(*value * scale) : std::nullopt;
    });
  }

  // One group alone needs no label.
  static Labels with_group(Labels labels, const GroupSnapshot& group, bool names_algorithm = true) {
    if (group.name.empty()) return labels;
    labels.push_back(label("group", group.number()));
    if (names_algorithm) labels.push_back(algorithm_label(group));
    return labels;
  }

  const std::string& text() const { return text_; }

 private:
  const Snapshot& now_;
  std::string_view name_;
  std::string text_;
};

std::optional<double> part_of(const Earnings& earnings, double PoolHashrate::*part) {
  const std::optional<PoolHashrate> rate = earnings.rate();
  return rate ? std::optional((*rate).*part) : std::nullopt;
}

void add_pools(Metrics& metrics, const Snapshot& now) {
  using Group = const GroupSnapshot&;
  metrics.each_group("pool_up", "1 while a pool gives work.",
                     [](Group it) { return it.connection.uptime.has_value(); });
  metrics.each_group("pool_is_backup", "1 while that is not the preferred pool.",
                     [](Group it) { return it.job && it.connection.rank > 0; });
  metrics.each_group("pool_failures_total", "Connections lost or refused.",
                     [](Group it) { return it.connection.failures; });
  metrics.each_group("accepted_hashes_total", "The work that accepted shares stand for.",
                     [](Group it) { return it.stats.hashes; });
  metrics.each_group("paid_hashes_per_second", "By the accepted shares, since the algorithm's first hash.",
                     [](Group it) { return part_of(it.stats.earnings, &PoolHashrate::paid); });
  metrics.each_group("own_hashes_per_second", "By the miner's count, over the same time.",
                     [](Group it) { return part_of(it.stats.earnings, &PoolHashrate::own); });
  metrics.each_group("chance_hashes_per_second", "How far chance alone parts these two, 19 times in 20.",
                     [](Group it) { return part_of(it.stats.earnings, &PoolHashrate::margin); });
  metrics.each_group("mining_seconds_total", "With a job and a card for it.",
                     [](Group it) { return it.stats.time.mining.count(); });
  metrics.each_group("backup_seconds_total", "The part of that on a backup pool.",
                     [](Group it) { return it.stats.time.backup.count(); });
  metrics.each_group("paused_seconds_total", "With no card to mine.",
                     [](Group it) { return it.stats.time.paused.count(); });
  metrics.each_group("offline_seconds_total", "With no job.",
                     [](Group it) { return it.stats.time.offline.count(); });
  metrics.begin("pool_shares_total", "Shares by pool and result.");
  for (const auto& [pool, shares] : now.journal.by_pool) {
    metrics.sample({label("pool", pool), label("result", "accepted")}, shares.accepted);
    metrics.sample({label("pool", pool), label("result", "stale")}, shares.stale);
    metrics.sample({label("pool", pool), label("result", "invalid")}, shares.invalid);
  }
}

void add_gpus(Metrics& metrics, const Snapshot& now) {
  using Gpu = const GpuStatus&;
  using Books = const GpuStats&;
  metrics.each_gpu("gpu_up", "0 once retired, or if missing.", [](Gpu it, Books) { return !it.disabled; });
  for (const std::string& gpu : now.missing) metrics.sample({label("gpu", gpu), label("name", "missing")}, 0);
  metrics.each_gpu("gpu_paused", "1 while paused, or idle at work that it cannot do.",
                   [](Gpu it, Books) { return !it.disabled && !it.halt().empty(); });
  metrics.each_gpu("gpu_slowed", "1 while the driver or a duty cycle slows it.",
                   [](Gpu it, Books) { return !it.slowed().empty(); });
  metrics.each_gpu("gpu_hashes_per_second", "Over 10 seconds.",
                   [](Gpu it, Books) { return it.rates.front(); });
  metrics.each_gpu("gpu_paid_hashes_per_second", "By the accepted shares, since the algorithm's first hash.",
                   [](Gpu, Books it) { return part_of(it.earnings, &PoolHashrate::paid); });
  metrics.each_gpu("gpu_own_hashes_per_second", "By the miner's count, over the same time.",
                   [](Gpu, Books it) { return part_of(it.earnings, &PoolHashrate::own); });
  metrics.each_gpu("gpu_chance_hashes_per_second", "How far chance alone parts these two, 19 times in 20.",
                   [](Gpu, Books it) { return part_of(it.earnings, &PoolHashrate::margin); });
  metrics.each_gpu("gpu_hashes_per_joule", "The rate for each watt.",
                   [](Gpu it, Books) { return it.rate_per_watt(); });
  metrics.each_gpu("gpu_accepted_shares_total", "Shares accepted.",
                   [](Gpu, Books it) { return it.shares.accepted; });
  metrics.each_gpu("gpu_rejected_shares_total", "Shares rejected.",
                   [](Gpu, Books it) { return it.shares.rejected(); });
  metrics.each_gpu("gpu_stale_shares_total", "Shares that were too late, sent or not.",
                   [](Gpu, Books it) { return it.shares.stale; });
  metrics.each_gpu("gpu_invalid_shares_total", "Shares rejected for another reason.",
                   [](Gpu, Books it) { return it.shares.invalid; });
  metrics.each_gpu("gpu_wrong_hashes_total", "Hashes that the CPU found wrong.",
                   [](Gpu it, Books) { return it.wrong; });
  metrics.each_gpu("gpu_errors_total", "Failures that led to a new start.",
                   [](Gpu it, Books) { return it.errors; });
  metrics.each_reading("gpu_temperature_celsius", "The temperature.", &SensorReading::celsius);
  metrics.each_reading("gpu_junction_temperature_celsius", "The chip's hottest spot.",
                       &SensorReading::junction_celsius);
  metrics.each_reading("gpu_memory_temperature_celsius", "The memory's temperature.",
                       &SensorReading::memory_celsius);
  metrics.each_reading("gpu_power_watts", "The power drawn.", &SensorReading::watts);
  metrics.each_reading("gpu_power_limit_watts", "The power limit.", &SensorReading::power_limit);
  metrics.each_reading("gpu_fan_percent", "The fan's setting.", &SensorReading::fan_percent);
  metrics.each_reading("gpu_core_clock_hertz", "The core's clock.", &SensorReading::core_mhz, 1e6);
  metrics.each_reading("gpu_memory_clock_hertz", "The memory's clock.", &SensorReading::memory_mhz, 1e6);
}

}  // namespace

std::string metrics_of(const Snapshot& now) {
  Metrics metrics(now);
  metrics.begin("info", "The version, the algorithm and the pool.");
  for (const GroupSnapshot& group : now.groups) {
    const Labels labels{label("version", version()), algorithm_label(group),
                        label("pool", group.connection.pool)};
    metrics.sample(Metrics::with_group(labels, group, false), 1);
  }
  metrics.one("uptime_seconds", "Since the start.", now.uptime.count());
  metrics.one("paused", "1 while paused on request.", now.paused);
  metrics.one("energy_joules_total", "Drawn by the cards that tell their power.", now.journal.joules);
  add_pools(metrics, now);
  add_gpus(metrics, now);
  return metrics.text();
}

}  // namespace sluice
