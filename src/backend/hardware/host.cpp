#include "backend/hardware/host.h"

#include <algorithm>
#include <future>
#include <thread>
#include <utility>

#include "backend/hardware/gpu_control.h"

namespace sluice {
namespace {

std::uint32_t battery_level(const DeviceSettings& settings) {
  return settings.pause_on_battery.value_or(settings.defaults.pause_on_battery);
}

bool watches_battery(const DeviceSettings& settings) {
  return settings.defaults.guards_battery || battery_level(settings) > 0;
}

std::string reason_to_wait(Seconds wanted) {
  return fmt::format("until nobody has touched the keyboard or mouse for {:g} s", wanted.count());
}

}  // namespace

Host::Host(const DeviceSettings& settings, Log log)
    : log_(std::move(log)),
      tick_(std::min(settings.sensor_time, Seconds{0.25})),
      settings_(settings),
      battery_ticker_(tick_, [this](const Stop& stop) { check_battery(stop); }),
      user_ticker_(tick_, [this](const Stop&) { check_idleness(); }) {
  restore_abandoned_gpus(log_);
}

void Host::configure(const DeviceSettings& settings) {
  const std::scoped_lock lock(mutex_);
  settings_ = settings;
}

DeviceSettings Host::settings() const {
  const std::scoped_lock lock(mutex_);
  return settings_;
}

Host::View Host::view() const {
  const std::scoped_lock lock(mutex_);
  View view{.defaults = settings_.defaults, .sensor_time = settings_.sensor_time};
  if (watches_battery(settings_)) {
    view.awaits_battery = !has_asked_battery_;
    view.battery = battery_;
    view.battery_reason = charge_reason_;
  }
  if (settings_.when_idle) view.owner_reason = idle_reason_.value_or(reason_to_wait(*settings_.when_idle));
  return view;
}

void Host::add_gpu(const std::shared_ptr<GpuControl>& control) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(controls_, [](const auto& it) { return it.expired(); });
  controls_.push_back(control);
  if (is_exiting_) control->restore();
}

void Host::restore_gpus() {
  std::vector<std::future<void>> ends;
  std::unique_lock lock(mutex_);
  is_exiting_ = true;
  for (const std::weak_ptr<GpuControl>& known : controls_) {
    std::packaged_task<void()> task([known] {
      if (const auto control = known.lock()) control->restore();
    });
    ends.push_back(task.get_future());
    std::thread(std::move(task)).detach();
  }
  lock.unlock();
  const Clock::time_point deadline = after(Seconds{2});
  for (const std::future<void>& end : ends) end.wait_until(deadline);
}

void Host::check_battery(const Stop& stop) {
  if (Clock::now() < next_battery_check_) return;
  const DeviceSettings wanted = settings();
  if (!watches_battery(wanted)) return;
  std::optional<BatteryState> state = read_power_supplies();
  int readings_to_wait = 1;
  if (wanted.defaults.has_battery_program && !(state && state->celsius)) {
    const std::optional<BatteryState> answer = ask_termux_for_battery(stop);
    if (stop.requested()) return;
    if (answer) state = answer;
    has_program_answered_ |= answer.has_value();
    // Each query wakes the Termux:API app, and hangs if that app is missing.
    readings_to_wait = has_program_answered_ ? 10 : 60;
  }
  next_battery_check_ = after(wanted.sensor_time * readings_to_wait);
  std::string reason = battery_guard_.update(state, battery_level(wanted), wanted.defaults.guards_battery);

  const std::scoped_lock lock(mutex_);
  if (!state && battery_) log_.warning("the battery does not answer; a pause lasts until it does");
  if (!state && !has_asked_battery_) {
    log_.warning("the battery cannot be read, so mining will not pause for it{}",
                 wanted.defaults.has_battery_program
                     ? ". Install the Termux:API app, and run: pkg install termux-api"
                     : "");
  }
  has_asked_battery_ = true;
  battery_ = state;
  charge_reason_ = std::move(reason);
}

void Host::check_idleness() {
  std::unique_lock lock(mutex_);
  const std::optional<Seconds> wanted = settings_.when_idle;
  lock.unlock();
  auto reason = wanted ? std::optional(idle_pause_reason(*wanted)) : std::nullopt;
  lock.lock();
  idle_reason_ = std::move(reason);
}

// Empty once the machine has been idle for long enough. The call may wait for the desktop.
std::string Host::idle_pause_reason(Seconds wanted) {
  // A desktop may start after the miner, and ends at each logout.
  if (!idle_clock_ && idle_clock_search_.allows()) {
    idle_clock_ = open_idle_clock();
    if (idle_clock_)
      log_.info("when-idle: {} reports how long the keyboard and mouse have been idle",
                idle_clock_->source());
  }
  if (const auto idle = idle_clock_ ? idle_clock_->idle_time() : std::nullopt) {
    return *idle >= wanted ? "" : reason_to_wait(wanted);
  }
  idle_clock_.reset();
  return "sluice cannot tell whether the machine is in use. Start sluice from the desktop, or without "
         "--when-idle";
}

}  // namespace sluice
