#include "backend/rig/rig.h"

#include <algorithm>
#include <set>
#include <utility>

namespace sluice {
namespace {

constexpr Seconds longest_poll_interval{
    0.5};  // In a longer one the process was stopped, and the GPUs with it.

}  // namespace

Rig::Rig(const DeviceSettings& settings, RigOptions options, Log log)
    : log_(std::move(log)),
      services_{.options = options,
                .host{settings, log_},
                .programs{settings, log_},
                .light_caches = opencl::light_caches_for(settings)} {}

void Rig::assign(std::vector<Assignment> assignments, const DeviceSettings& settings, bool enables) {
  services_.host.configure(settings);
  std::set<const GpuWorker*> assigned;
  for (Assignment& assignment : assignments) {
    assignment.settings = settings;
    assignment.dag_stagger = static_cast<double>(assigned.size()) * settings.dataset_stagger;
    auto worker = std::ranges::find_if(workers_, [&device = assignment.device](const GpuWorker& it) {
      return it.device().id == device.id && it.device().identity.index == device.identity.index;
    });
    if (worker == workers_.end()) {
      worker = workers_.emplace(worker, std::move(assignment), services_, log_);
    } else {
      worker->assign(std::move(assignment));
      if (enables) worker->enable();
    }
    assigned.insert(&*worker);
  }
  for (GpuWorker& worker : workers_) {
    if (!assigned.contains(&worker)) worker.assign({.device = worker.device(), .settings = settings});
    apply_pauses(worker);
  }
}

void Rig::pause(std::optional<std::size_t> gpu, PauseReason reason, const std::string& text) {
  pauses_.set(gpu, reason, text);
  for (GpuWorker& worker : workers_) {
    const bool is_resumed = reason == PauseReason::request && text.empty();
    if (is_resumed && (!gpu || gpu == worker.device().identity.index)) worker.enable();
    apply_pauses(worker);
  }
}

void Rig::restart(std::size_t gpu) {
  for (GpuWorker& worker : workers_) {
    if (worker.device().identity.index == gpu) worker.restart();
  }
}

void Rig::apply_pauses(GpuWorker& worker) {
  if (!worker.is_assigned()) return worker.set_throttle({}, true);
  const std::size_t gpu = worker.device().identity.index;
  const Host::View machine = services_.host.view();
  const ThrottleState heat = worker.monitor().throttle();
  pauses_.set(gpu, PauseReason::heat, heat.pause_reason);
  pauses_.set(gpu, PauseReason::battery, machine.battery_reason);
  pauses_.set(gpu, PauseReason::owner, machine.owner_reason);
  worker.set_throttle({pauses_.pause_text(gpu), heat.duty_cycle}, pauses_.is_released(gpu));
}

std::vector<GpuEvent> Rig::poll() {
  const Seconds time = std::min(since(std::exchange(last_poll_, Clock::now())), longest_poll_interval);
  for (GpuWorker& worker : workers_) {
    worker.count_time(time);
    apply_pauses(worker);
  }
  const std::vector<GpuStatus> gpus = status();
  std::vector<std::size_t> indexes;
  std::vector<GpuEvent> events;
  for (const GpuStatus& gpu : gpus) {
    indexes.push_back(gpu.index);
    pauses_.set(gpu.index, PauseReason::disabled, gpu.disabled ? gpu.disabled_reason : "");
    pauses_.set(gpu.index, PauseReason::obstacle, gpu.obstacle);
    if (std::exchange(has_stock_clocks_[gpu.index], gpu.has_stock_clocks) || !gpu.has_stock_clocks) continue;
    events.push_back({"stock-clocks",
                      gpu.device->label() +
                          ": it keeps failing while overclocked, so it goes on at stock clocks. Lower its "
                          "clocks or offsets",
                      gpu.index});
    log_.warning("{}", events.back().text);
  }
  for (const PauseChange& change : pauses_.take_changes(indexes)) events.push_back(report(change, gpus));
  return events;
}

GpuEvent Rig::report(const PauseChange& change, const std::vector<GpuStatus>& gpus) const {
  const auto gpu = std::ranges::find_if(gpus, [&](const GpuStatus& it) { return it.index == change.gpu; });
  const PauseReason reason = change.now.value_or(change.before.value_or(PauseReason::request));
  const bool is_by_sensor = reason == PauseReason::heat || reason == PauseReason::battery;
  const std::optional<double> celsius =
      gpu != gpus.end() && is_by_sensor ? gpu->reading.celsius : std::nullopt;
  const std::string degrees = celsius ? fmt::format(" ({:.0f} C)", *celsius) : "";

  GpuEvent event{.kind = change.now ? "card-paused" : "card-resumed", .gpu = change.gpu};
  Level level = is_by_sensor && change.now ? Level::warning : Level::info;
  if (reason == PauseReason::request) {
    event.text = change.now ? "paused on request" : "resumed on request";
  } else if (!change.now) {
    event.text = reason == PauseReason::hours ? "resumed: its hours have begun" : "resumed" + degrees;
  } else if (reason == PauseReason::disabled) {
    event = {"card-lost", "disabled: " + change.text, change.gpu};
    level = Level::error;
  } else if (reason == PauseReason::obstacle) {
    event.text = "idle: " + change.text;
    level = Level::warning;
  } else {
    event.text = fmt::format("paused{}: {}", degrees, change.text);
  }
  if (gpu != gpus.end()) event.text = gpu->device->label() + ": " + event.text;
  log_.write(level, event.text);
  return event;
}

std::vector<GpuStatus> Rig::status() const {
  std::vector<GpuStatus> all;
  for (const GpuWorker& worker : workers_) {
    if (worker.is_assigned()) all.push_back(worker.status());
  }
  std::ranges::sort(all, {}, &GpuStatus::index);
  return all;
}

void Rig::stop() {
  services_.stop.request();
  services_.host.restore_gpus();
}

}  // namespace sluice
