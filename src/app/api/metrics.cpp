#include <fmt/format.h>

#include <map>

#include "app/api/views.h"
#include "app/stats/sensors.h"
#include "base/text.h"
#include "base/version.h"

namespace sluice {
namespace {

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

class Metrics {
 public:
  // For the samples that follow.
  void set_labels(const std::vector<std::string>& labels) {
    labels_ = labels.empty() ? "" : '{' + join(labels, ",") + '}';
  }

  // An unknown value has no sample, and a metric without samples has only its description.
  void add(const std::string& name, std::string_view help, std::optional<double> value) {
    std::string& text = by_name_[name];
    if (text.empty()) {
      text = fmt::format("# HELP sluice_{0} {1}\n# TYPE sluice_{0} {2}\n", name, help,
                         name.ends_with("_total") ? "counter" : "gauge");
    }
    if (value) text += fmt::format("sluice_{}{} {}\n", name, labels_, *value);
  }

  std::string text() const {
    std::string all;
    for (const auto& [name, text] : by_name_) all += text;
    return all;
  }

 private:
  std::string labels_;
  std::map<std::string, std::string> by_name_;
};

constexpr std::string_view gpu_up_help = "0 if the GPU is disabled or missing.";

std::string group_label(const GroupSnapshot& group) {
  return label("group", group.name.empty() ? "1" : group.number());
}

void add_pool_hashrate(Metrics& out, const std::string& prefix, const PoolHashrateMeter& meter) {
  out.add(prefix + "paid_hashes_per_second", "The pool hashrate, from accepted shares.", meter.pool());
  out.add(prefix + "own_hashes_per_second", "The local hashrate over the same time.", meter.local());
  out.add(prefix + "chance_hashes_per_second", "How far luck can part the two, with 95% confidence.",
          meter.luck());
}

// These come once for a GPU, however many coins it mines.
void add_gpu(Metrics& out, const GpuStatus& gpu) {
  out.add("gpu_up", gpu_up_help, !gpu.disabled);
  out.add("gpu_paused", "1 while the GPU is paused, or cannot do the job.",
          !gpu.disabled && !gpu.halt().empty());
  out.add("gpu_slowed", "1 while the driver or a duty cycle throttles the GPU.", !gpu.slowed().empty());
  out.add("gpu_hashes_per_joule", "The hashrate per watt.", gpu.rate_per_watt());
  out.add("gpu_wrong_hashes_total", "Hashes that failed the CPU's check.", gpu.wrong);
  out.add("gpu_errors_total", "Failures after which the GPU was restarted.", gpu.errors);
  out.add("gpu_dual_intensity", "The second coin's intensity, in dual mining.", gpu.settings.dual_intensity);
  for (const Sensor& sensor : gpu_sensors) {
    const std::optional<double> value = gpu.reading.*sensor.value;
    out.add(fmt::format("gpu_{}", sensor.metric), fmt::format("The {}.", sensor.name),
            value ? std::optional(*value * sensor.metric_scale) : std::nullopt);
  }
}

void add_coin_of_gpu(Metrics& out, const GpuStatus& gpu, const GpuStats& stats) {
  out.add("gpu_hashes_per_second", "The hashrate over 10 seconds.", gpu.rates.front());
  out.add("gpu_accepted_shares_total", "Shares that the pool accepted.", stats.shares.accepted);
  out.add("gpu_rejected_shares_total", "Shares that the pool rejected, stale or not.",
          stats.shares.rejected());
  out.add("gpu_stale_shares_total", "Shares that came too late, sent or not.", stats.shares.stale);
  out.add("gpu_invalid_shares_total", "Rejected shares that were not stale.", stats.shares.invalid);
  add_pool_hashrate(out, "gpu_", stats.meter);
}

// A rig with only one group needs no label for it.
void add_group(Metrics& out, const GroupSnapshot& group, bool is_only_group) {
  const auto with_group = [&](std::vector<std::string> labels) {
    if (!is_only_group) labels.insert(labels.end(), {group_label(group), algorithm_label(group)});
    return labels;
  };
  std::vector info{label("version", version()), algorithm_label(group), label("pool", group.connection.pool)};
  if (!is_only_group) info.push_back(group_label(group));
  out.set_labels(info);
  out.add("info", "The version, the algorithm and the pool.", 1);

  const TimeSpent& time = group.stats.time;
  out.set_labels(with_group({}));
  out.add("pool_up", "1 while a pool gives work.", group.connection.uptime.has_value());
  out.add("pool_is_backup", "1 while the work comes from a backup pool.", group.is_on_backup());
  out.add("pool_failures_total", "Connections that were lost or refused.", group.connection.failures);
  out.add("accepted_hashes_total", "The sum of the accepted shares' difficulties.", group.stats.hashes);
  out.add("mining_seconds_total", "Time spent mining.", time.mining.count());
  out.add("backup_seconds_total", "Time spent mining for a backup pool.", time.backup.count());
  out.add("paused_seconds_total", "Time with every GPU paused.", time.paused.count());
  out.add("offline_seconds_total", "Time without a job.", time.offline.count());
  add_pool_hashrate(out, "", group.stats.meter);

  for (const GpuStatus& gpu : group.gpus) {
    auto labels = with_group({label("gpu", std::to_string(gpu.index)), label("name", gpu.device->name)});
    out.set_labels(labels);
    add_coin_of_gpu(out, gpu, group.stats.of(gpu.index));
    if (!group.is_dual) add_gpu(out, gpu);
    labels.insert(labels.end(),
                  {label("pci", gpu.device->identity.pci_address.value_or("")),
                   label("coin", group.coin ? group.coin->ticker : ""), label("worker", group.worker)});
    if (is_only_group) labels.push_back(algorithm_label(group));
    out.set_labels(labels);
    out.add("gpu_info", "The GPU's PCI address, and the coin and the worker name that it mines with.", 1);
  }
}

void add_profit(Metrics& out, const ProfitEstimate& estimate) {
  out.add("price_age_seconds", "The age of the oldest price in use.", estimate.price_age.count());
  for (const auto& [gpu, it] : estimate.by_gpu) {
    out.set_labels({label("gpu", std::to_string(gpu))});
    out.add("gpu_revenue_per_day", "The estimated revenue, in the currency of the prices.", it.revenue);
    out.add("gpu_power_cost_per_day", "The estimated cost of the GPU's power.", it.cost);
    out.add("gpu_profit_per_day", "The estimated revenue, less the cost of power.", it.profit());
  }
}

}  // namespace

std::string metrics_of(const Snapshot& now) {
  Metrics out;
  out.add("uptime_seconds", "Time since the miner started.", now.uptime.count());
  out.add("paused", "1 while the user has paused the miner.", now.paused);
  out.add("energy_joules_total", "Energy used by the GPUs that report their power.", now.journal.joules);
  if (now.profit) add_profit(out, *now.profit);
  for (const GroupSnapshot& group : now.groups) add_group(out, group, now.groups.size() == 1);
  for (const std::string& gpu : now.missing) {
    out.set_labels({label("gpu", gpu), label("name", "missing")});
    out.add("gpu_up", gpu_up_help, 0);
  }
  for (const auto& [pool, it] : now.journal.by_pool) {
    for (const auto& [result, count] :
         {std::pair("accepted", it.accepted), {"stale", it.stale}, {"invalid", it.invalid}}) {
      out.set_labels({label("pool", pool), label("result", result)});
      out.add("pool_shares_total", "Shares by pool and result.", count);
    }
  }
  return out.text();
}

}  // namespace sluice
