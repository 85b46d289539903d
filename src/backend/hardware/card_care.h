#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>

#include "backend/hardware/card_control.h"
#include "backend/hardware/host.h"
#include "backend/hardware/reading.h"
#include "backend/hardware/thermal_guard.h"
#include "base/ticker.h"

namespace sluice {

// Looks after one card, on a thread of its own: reads its sensors, says when it must rest, and holds its
// power limit, clocks and fans at what the user asked for. Its end restores them. Any thread may use it.
class CardCare {
 public:
  // While one lives, the clock offsets are off: a bit that flips in a table's build spoils hashes for long.
  using Hold = std::shared_ptr<void>;

  CardCare(Host& host, std::optional<std::string> pci_address, CardSettings settings, Log log);
  ~CardCare() { control_->restore(); }  // Before its thread is awaited, since a reading may hang.
  CardCare(const CardCare&) = delete;
  CardCare& operator=(const CardCare&) = delete;

  void configure(CardSettings settings);
  Reading reading() const;
  Rest rest() const;

  // The offsets are on only while one of the card's threads hashes. Both return once it is set accordingly.
  void set_hashing(std::uint32_t thread, bool is_hashing);
  [[nodiscard]] Hold hold_offsets();

 private:
  void look();
  Reading read_sensors(const CardSettings& wanted);
  void publish(const Reading& reading, const Rest& rest);

  Host& host_;
  const std::optional<std::string> pci_address_;
  const Log log_;
  const std::shared_ptr<CardControl> control_;

  mutable std::mutex mutex_;
  CardSettings settings_;
  Reading reading_;
  Rest rest_;

  std::mutex hashing_mutex_;
  std::set<std::uint32_t> hashing_threads_;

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

// Throws UsageError for a value outside the card's range.
void check_card_settings(const std::optional<std::string>& pci_address, const CardSettings& settings);

}  // namespace sluice
