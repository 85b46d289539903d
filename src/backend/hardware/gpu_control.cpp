#include "backend/hardware/gpu_control.h"

#include <fmt/format.h>

#include <cstdlib>
#include <ranges>
#include <utility>
#include <vector>

#include "base/errors.h"

namespace sluice {
namespace {

// In readings. A driver refuses everything during a reset or a suspend.
constexpr int readings_between_retries = 15;

std::string with_unit(Knob knob, int value) {
  if (knob == Knob::power_limit) return fmt::format("{} W", value);
  if (knob == Knob::fan) return fmt::format("{}%", value);
  return knob >= Knob::core_offset ? fmt::format("{:+} MHz", value) : fmt::format("{} MHz", value);
}

// The values as the user gave them. For a fan with a target, the value is that temperature.
std::map<Knob, int> requested_values(const GpuSettings& settings) {
  std::map<Knob, int> asked;
  const auto add = [&](Knob knob, const auto& value) {
    if (value) asked[knob] = static_cast<int>(*value);
  };
  if (settings.power_limit) asked[Knob::power_limit] = static_cast<int>(settings.power_limit->amount);
  add(Knob::fan, settings.fan ? settings.fan : settings.fan_target);
  add(Knob::core_clock, settings.core_clock);
  add(Knob::memory_clock, settings.memory_clock);
  add(Knob::core_offset, settings.core_offset);
  add(Knob::memory_offset, settings.memory_offset);
  return asked;
}

// Throws UsageError if the value is out of range.
int checked_value(const KnobRange& range, Knob knob, int value, const GpuSettings& settings) {
  if (knob == Knob::fan && !settings.fan) return range.max;
  std::string asked;
  if (knob == Knob::power_limit && settings.power_limit->is_percent) {
    if (!range.factory_default)
      throw ControlRefused("the driver reports no default limit, so give it in watts");
    asked = fmt::format("{}% of {} W, that is ", value, *range.factory_default);
    value = (value * *range.factory_default + 50) / 100;
  }
  if (value >= range.min && value <= range.max) return value;
  throw UsageError(fmt::format("{}{} is outside the GPU's range, {} to {}", asked, with_unit(knob, value),
                               with_unit(knob, range.min), with_unit(knob, range.max)));
}

}  // namespace

void check_gpu_settings(const std::optional<std::string>& pci_address, const GpuSettings& settings) {
  const std::map<Knob, int> asked = requested_values(settings);
  const std::unique_ptr<GpuDriver> driver = pci_address && !asked.empty() ? open_gpu(*pci_address) : nullptr;
  if (!driver) return;
  for (const auto& [knob, value] : asked) {
    try {
      checked_value(driver->range(knob), knob, value, settings);
    } catch (const UsageError& error) {
      throw UsageError(fmt::format("{}: {} (the GPU at {})", key_of(knob), error.what(), *pci_address));
    } catch (const ControlError&) {
      continue;  // A setting for all GPUs may not suit this one. GpuControl logs that.
    }
  }
}

std::vector<std::string> describe_ranges(const GpuDriver& driver) {
  std::vector<std::string> ranges;
  for (const Knob knob : {Knob::power_limit, Knob::core_clock, Knob::memory_clock, Knob::core_offset,
                          Knob::memory_offset, Knob::fan}) {
    try {
      const KnobRange range = driver.range(knob);
      ranges.push_back(
          fmt::format("{} {} to {}", key_of(knob), with_unit(knob, range.min), with_unit(knob, range.max)));
    } catch (const ControlError&) {
      continue;
    }
  }
  return ranges;
}

bool restore_abandoned_gpus(const Log& log) {
  const std::set<std::string> addresses = UndoFile::list();
  for (const std::string& address : addresses) {
    GpuControl(address, log.named("the GPU at " + address)).update(open_gpu(address), {}, std::nullopt);
  }
  return UndoFile::list().size() < addresses.size();
}

GpuControl::GpuControl(const std::optional<std::string>& pci_address, Log log)
    : log_(std::move(log)), undo_file_(pci_address.value_or(""), log_) {}

void GpuControl::update(std::shared_ptr<GpuDriver> driver, const GpuSettings& settings,
                        std::optional<double> celsius, bool is_too_hot) {
  const std::scoped_lock lock(mutex_);
  if (is_restored_) return;
  is_too_hot_ = is_too_hot;
  undo_file_.save_if_deleted();
  const bool has_new_driver = driver != driver_;
  driver_ = std::move(driver);
  if (std::exchange(settings_, settings) != settings || has_new_driver) {
    wanted_.clear();
    failures_.clear();
  }
  for (auto& [knob, failure] : failures_) failure.readings_to_wait -= failure.readings_to_wait > 0 ? 1 : 0;
  if (has_new_driver && driver_) undo_leftovers();
  resolve_wanted_values();
  update_fan(celsius);
  forget_overridden_values();
  apply();
}

void GpuControl::set_hashing(bool is_hashing) {
  const std::scoped_lock lock(mutex_);
  is_hashing_ = is_hashing;
  apply();
}

void GpuControl::restore() {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(is_restored_, true)) return;
  const bool was_set = !undo_file_.notes().empty();
  wanted_.clear();
  failures_.clear();
  apply();
  if (was_set && undo_file_.notes().empty()) log_.info("the GPU's old settings are restored");
  driver_.reset();
}

void GpuControl::undo_leftovers() {
  if (!undo_file_.exists() || !take_undo_file() || undo_file_.notes().empty()) return;
  apply();
  if (undo_file_.notes().empty())
    log_.warning("an earlier run had left its settings on the GPU, and the old ones are now restored");
}

bool GpuControl::take_undo_file() {
  if (!undo_file_.take()) return false;
  if (!undo_file_.is_damaged()) return true;
  release_fans_and_clocks();
  undo_file_.save();
  return true;
}

void GpuControl::release_fans_and_clocks() try {
  applied_.clear();
  driver_->release_fans_and_clocks();
  log_.warning(
      "the notes of the GPU's old settings are damaged. The driver controls its fans and clocks again, but "
      "its "
      "power limit and clock offsets stay as they are");
} catch (const ControlError& error) {
  log_.error("the notes of the GPU's old settings are damaged, and it cannot be reset: {}", error.what());
}

void GpuControl::resolve_wanted_values() {
  for (const auto& [knob, value] : requested_values(settings_)) {
    if (wanted_.contains(knob) || is_awaiting_retry(knob)) continue;
    try {
      if (!driver_) throw ControlRefused("no driver for sensors and overclocking was found for this device");
      const KnobRange range = driver_->range(knob);
      wanted_[knob] = checked_value(range, knob, value, settings_);
      if (knob != Knob::fan) continue;
      fan_range_ = range;
      if (wanted_[knob] >= lowest_fan_percent) continue;
      log_.warning("fan: {}% is too slow to be safe, so {}% is used", value, lowest_fan_percent);
      wanted_[knob] = lowest_fan_percent;
    } catch (const std::runtime_error& error) {
      fail(knob, fmt::format("is not set: {}", error.what()));
    }
  }
}

void GpuControl::update_fan(std::optional<double> celsius) {
  if (!wanted_.contains(Knob::fan)) return;
  if (std::exchange(has_temperature_, celsius.has_value()) && !celsius) {
    log_.warning("the temperature cannot be read, so the fan is left to the driver");
    logged_values_.erase(Knob::fan);
  }
  if (celsius && !settings_.fan)
    wanted_[Knob::fan] = governor_.next(*celsius, *settings_.fan_target, fan_range_);
}

// A reset of the GPU, or a suspend, takes its settings away.
void GpuControl::forget_overridden_values() {
  std::erase_if(applied_, [&](const auto& entry) {
    const auto& [knob, applied] = entry;
    try {
      const std::optional<int> now = driver_->read_back(knob);
      // A GPU may round or clamp a value, or take a moment to show it.
      if (!now || !applied.read_back || now == applied.read_back || now == applied.value) return false;
      log_.warning("{}: the value was changed to {} from outside, so it is set again", key_of(knob),
                   with_unit(knob, *now));
      return true;
    } catch (const ControlError&) {
      return false;
    }
  });
}

void GpuControl::apply() {
  if (!driver_) return;
  std::map<Knob, int> now = wanted_;
  if (!has_temperature_ || is_too_hot_) now.erase(Knob::fan);
  if (driver_->needs_manual_clocks() && now.upper_bound(Knob::manual_clocks) != now.end()) {
    now[Knob::manual_clocks] = 1;
  }
  if (!is_hashing_) now.erase(now.lower_bound(Knob::core_offset), now.end());

  const std::map<Knob, OldValues> noted = undo_file_.notes();
  for (const auto& [knob, old] : noted | std::views::reverse) {
    if (!now.contains(knob)) undo(knob);
  }
  for (const auto& [knob, value] : now) {
    const auto applied = applied_.find(knob);
    if ((applied == applied_.end() || applied->second.value != value) && !is_awaiting_retry(knob))
      set(knob, value);
  }
  undo_file_.release_if_empty();
}

void GpuControl::set(Knob knob, int value) {
  bool is_first = false;
  try {
    if (!take_undo_file()) throw ControlRefused("another sluice controls this GPU");
    is_first = !undo_file_.notes().contains(knob);
    if (is_first) undo_file_.add(knob, driver_->read_old_values(knob));
    try {
      driver_->set(knob, value);
    } catch (const ControlRefused&) {
      if (is_first) undo_file_.remove(knob);
      throw;
    }
    applied_[knob] = {value, driver_->read_back(knob)};
  } catch (const std::exception& error) {
    // A half-made change is undone. But if an earlier value was set, such as a power limit, it is safer to
    // keep it.
    if (undo_file_.notes().contains(knob) && (is_first || knob == Knob::fan)) undo(knob);
    return fail(knob, fmt::format("is not set: {}", error.what()));
  }
  failures_.erase(knob);
  undo_file_.warn_if_unsaved();

  const bool has_target = knob == Knob::fan && !settings_.fan;
  const int shown = has_target ? static_cast<int>(*settings_.fan_target) : value;
  const bool is_new = !logged_values_.contains(knob) || logged_values_[knob] != shown;
  logged_values_[knob] = shown;
  if (!is_new || knob == Knob::manual_clocks) return;
  if (const auto got = applied_[knob].read_back; got && std::abs(*got - value) > 1) {
    log_.warning("{}: {} was set, but the GPU reports {}", key_of(knob), with_unit(knob, value),
                 with_unit(knob, *got));
  } else if (has_target) {
    log_.info("fan_target: the fan speed is adjusted to hold {} C", shown);
  } else {
    log_.info("{}: set to {}", key_of(knob), with_unit(knob, value));
  }
}

void GpuControl::undo(Knob knob) {
  try {
    driver_->undo(knob, undo_file_.notes().at(knob));
  } catch (const std::out_of_range&) {
    release_fans_and_clocks();  // The note does not fit this GPU.
  } catch (const ControlError& error) {
    applied_.erase(knob);
    return fail(knob, fmt::format("could not be restored: {}", error.what()));
  }
  undo_file_.remove(knob);
  applied_.erase(knob);
  // On some of AMD's GPUs, the fan's reset takes the clocks with it.
  if (knob == Knob::fan) applied_.erase(applied_.lower_bound(Knob::core_clock), applied_.end());
}

bool GpuControl::is_awaiting_retry(Knob knob) const {
  const auto failure = failures_.find(knob);
  return failure != failures_.end() && failure->second.readings_to_wait > 0;
}

void GpuControl::fail(Knob knob, const std::string& text) {
  Failure& failure = failures_[knob];
  failure.readings_to_wait = readings_between_retries;
  const char* const key = knob == Knob::fan && settings_.fan_target ? "fan_target" : key_of(knob);
  // Manual mode is not a user's setting. The clocks fail for the same reason, and are logged under their
  // keys.
  if (failure.texts.insert(text).second && (knob != Knob::manual_clocks || is_restored_))
    log_.error("{} {}", key, text);
}

}  // namespace sluice
