#include "backend/hardware/card_care.h"

#include <fmt/format.h>

#include <mutex>
#include <utility>

#include "backend/hardware/card_control.h"
#include "backend/hardware/thermal_guard.h"
#include "base/errors.h"
#include "base/ticker.h"

namespace sluice {

class CardCare::State {
 public:
  State(Host& host, std::optional<std::string> pci_address, CardSettings settings, Log log,
        std::function<void()> on_change)
      : host_(host),
        pci_address_(std::move(pci_address)),
        log_(std::move(log)),
        on_change_(std::move(on_change)),
        control_(std::make_shared<CardControl>(pci_address_, log_)),
        settings_(std::move(settings)),
        guard_(host.view().defaults, pci_address_.has_value(), log_) {
    const Host::View machine = host.view();
    heat_.duty_cycle = settings_.duty_cycle.value_or(machine.defaults.duty_cycle_when_blind);
    rest_ = {machine.pause_reason, heat_.duty_cycle};
    host.adopt(control_);
    ticker_.emplace(host.tick(), [this](const Stop&) { look(); });
  }

  ~State() {
    control_->restore();  // First, since a reading may hang.
    ticker_.reset();
  }
  State(const State&) = delete;
  State& operator=(const State&) = delete;

  void configure(CardSettings settings) {
    const std::scoped_lock lock(mutex_);
    settings_ = std::move(settings);
  }

  Reading reading() const {
    const std::scoped_lock lock(mutex_);
    return reading_;
  }

  Rest rest() const {
    const std::scoped_lock lock(mutex_);
    return rest_;
  }

  void set_hashing(bool is_hashing) {
    const std::scoped_lock lock(hashing_mutex_);
    if (std::exchange(is_hashing_, is_hashing) != is_hashing) control_->set_hashing(is_hashing);
  }

  Hold hold_offsets() {
    control_->count_holds(1);
    return {control_.get(), [control = control_](void*) { control->count_holds(-1); }};
  }

 private:
  void look() {
    const Host::View machine = host_.view();
    std::unique_lock lock(mutex_);
    const CardSettings wanted = settings_;
    Reading reading = reading_;
    lock.unlock();

    const std::optional<double> battery_celsius = machine.battery ? machine.battery->celsius : std::nullopt;
    const bool is_due = Clock::now() >= next_reading_ || wanted != last_wanted_;
    if (is_due && !(machine.awaits_battery && machine.defaults.guards_battery)) {
      next_reading_ = after(machine.sensor_time);
      last_wanted_ = wanted;
      reading = read_sensors(wanted);
      if (machine.defaults.guards_battery && !wanted.temp_file) reading.celsius = battery_celsius;
      heat_ = guard_.look(wanted, reading, driver_ ? driver_->heat_limits() : HeatLimits{}, battery_celsius);
      control_->steer(driver_, wanted, reading.celsius);
    }
    reading.battery_percent = machine.battery ? machine.battery->percent : std::nullopt;
    publish(reading,
            {heat_.pause_reason.empty() ? machine.pause_reason : heat_.pause_reason, heat_.duty_cycle});
  }

  Reading read_sensors(const CardSettings& wanted) {
    // After a boot, the driver's library may need a while before it answers.
    constexpr int readings_between_tries = 5;
    if (!driver_ && pci_address_ && tries_++ % readings_between_tries == 0)
      driver_ = open_card(*pci_address_);
    Reading reading = driver_ ? driver_->read() : Reading{};
    if (wanted.temp_file) {
      reading.celsius = number_in(*wanted.temp_file);
      if (reading.celsius >= 1000.0) *reading.celsius /= 1000;
    }
    return reading;
  }

  void publish(const Reading& reading, const Rest& rest) {
    const std::string& reason = rest.pause_reason;
    // The offsets go before the load does: a card that comes to rest passes through its highest clocks.
    if (reason.empty() == (pause_hold_ != nullptr)) pause_hold_ = reason.empty() ? nullptr : hold_offsets();
    {
      const std::scoped_lock lock(mutex_);
      reading_ = reading;
      rest_ = rest;
    }
    if (std::exchange(logged_reason_, reason) == reason) return;
    const std::string degrees = reading.celsius ? fmt::format(" ({:.0f} C)", *reading.celsius) : "";
    if (reason.empty()) log_.info("resumed{}", degrees);
    if (!reason.empty()) log_.warning("paused{}: {}", degrees, reason);
    if (on_change_) on_change_();
  }

  Host& host_;
  const std::optional<std::string> pci_address_;
  const Log log_;
  const std::function<void()> on_change_;
  const std::shared_ptr<CardControl> control_;

  mutable std::mutex mutex_;
  CardSettings settings_;
  Reading reading_;
  Rest rest_;

  std::mutex hashing_mutex_;
  bool is_hashing_ = false;

  // These belong to its thread.
  std::shared_ptr<CardDriver> driver_;
  unsigned tries_ = 0;
  Clock::time_point next_reading_;
  CardSettings last_wanted_;
  ThermalGuard guard_;
  Rest heat_;
  Hold pause_hold_;
  std::string logged_reason_;
  std::optional<Ticker> ticker_;
};

CardCare::CardCare(Host& host, std::optional<std::string> pci_address, CardSettings settings, Log log,
                   std::function<void()> on_change)
    : state_(std::make_unique<State>(host, std::move(pci_address), std::move(settings), std::move(log),
                                     std::move(on_change))) {}

CardCare::~CardCare() = default;

void CardCare::configure(CardSettings settings) {
  state_->configure(std::move(settings));
}

Reading CardCare::reading() const {
  return state_->reading();
}

Rest CardCare::rest() const {
  return state_->rest();
}

void CardCare::set_hashing(bool is_hashing) {
  state_->set_hashing(is_hashing);
}

CardCare::Hold CardCare::building() {
  return state_->hold_offsets();
}

void check_card_settings(const std::optional<std::string>& pci_address, const CardSettings& settings) {
  if (!pci_address || !sets_a_knob(settings)) return;
  try {
    if (const auto driver = open_card(*pci_address)) check_ranges(*driver, settings);
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("{} (the card at {})", error.what(), *pci_address));
  }
}

}  // namespace sluice
