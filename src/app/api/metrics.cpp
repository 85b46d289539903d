#include <fmt/format.h>
#include <optional>
#include <string>
#include <string_view>
#include "app/api/views.h"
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

class Metrics {
 public:
  explicit Metrics(const Snapshot& now) : now_(now) {}

  void one(std::string_view name, std::string_view help, double value, const std::string& labels = "") {
    begin(name, help);
    sample(name, labels, value);
  }

  // `value_of` may give an optional, and an unknown value has no sample.
  template <class Getter>
  void each_gpu(std::string_view name, std::string_view help, Getter value_of) {
    begin(name, help);
    for (std::size_t i = 0; i < now_.gpus.size(); ++i) {
      const std::string labels =
          label("gpu", std::to_string(now_.gpus[i].index)) + ',' + label("name", now_.devices[i].name);
      if (const std::optional<double> value = value_of(now_.gpus[i])) sample(name, labels, *value);
    }
  }

  const std::string& text() const { return text_; }

 private:
  void begin(std::string_view name, std::string_view help) {
    text_ += fmt::format("# HELP sluice_{0} {1}\n# TYPE sluice_{0} {2}\n", name, help,
                         name.ends_with("_total") ? "counter" : "gauge");
  }
  void sample(std::string_view name, const std::string& labels, double value) {
    text_ += fmt::format("sluice_{}{} {}\n", name, labels.empty() ? "" : '{' + labels + '}', value);
  }

  const Snapshot& now_;
  std::string text_;
};

}  // namespace

std::string metrics_of(const Snapshot& now) {
  using Status = const CardStatus&;
  Metrics metrics(now);
  metrics.one("info", "The version, the algorithm and the pool.", 1,
              join({label("version", version()), label("algo", now.algorithm ? now.algorithm->name : ""),
                    label("pool", now.connection.pool)},
                   ","));
  metrics.one("uptime_seconds", "Since the start.", now.uptime.count());
  metrics.one("paused", "1 while paused on request.", now.paused);
  metrics.one("pool_up", "1 while a pool gives work.", now.connection.uptime.has_value());
  metrics.one("pool_failures_total", "Connections lost or refused.",
              static_cast<double>(now.connection.failures));
  metrics.one("accepted_hashes_total", "The work that accepted shares stand for.", now.tally.hashes);
  metrics.each_gpu("gpu_up", "0 once retired.", [](Status it) { return !it.retired; });
  metrics.each_gpu("gpu_paused", "1 while paused for heat or the battery.",
                   [](Status it) { return !it.rest.pause_reason.empty(); });
  metrics.each_gpu("gpu_hashes_per_second", "Over 10 seconds.", [](Status it) { return it.rates.front(); });
  metrics.each_gpu("gpu_accepted_shares_total", "Shares accepted.",
                   [&](Status it) { return now.tally.of(it.index).accepted; });
  metrics.each_gpu("gpu_rejected_shares_total", "Shares rejected.",
                   [&](Status it) { return now.tally.of(it.index).rejected; });
  metrics.each_gpu("gpu_wrong_hashes_total", "Hashes that the CPU found wrong.",
                   [](Status it) { return it.wrong; });
  metrics.each_gpu("gpu_errors_total", "Failures that led to a new start.",
                   [](Status it) { return it.errors; });
  metrics.each_gpu("gpu_temperature_celsius", "The temperature.",
                   [](Status it) { return it.reading.celsius; });
  metrics.each_gpu("gpu_power_watts", "The power drawn.", [](Status it) { return it.reading.watts; });
  metrics.each_gpu("gpu_fan_percent", "The fan's setting.", [](Status it) { return it.reading.fan_percent; });
  return metrics.text();
}

}  // namespace sluice
