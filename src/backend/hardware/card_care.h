#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "backend/hardware/host.h"
#include "backend/hardware/reading.h"

namespace sluice {

// Looks after one card, on a thread of its own: reads its sensors, says when it must rest, and holds its
// power limit, clocks and fans at what the user asked for. Its end restores them. Any thread may use it.
class CardCare {
 public:
  // While one lives, the clock offsets are off: a bit that flips in a table's build spoils hashes for long.
  using Hold = std::shared_ptr<void>;

  // `on_change` is called on its thread whenever the reason to pause changes.
  CardCare(Host& host, std::optional<std::string> pci_address, CardSettings settings, Log log,
           std::function<void()> on_change = {});
  ~CardCare();
  CardCare(const CardCare&) = delete;
  CardCare& operator=(const CardCare&) = delete;

  void configure(CardSettings settings);

  Reading reading() const;
  Rest rest() const;

  // The offsets are on only while the card hashes. Both return once the card is set accordingly.
  void set_hashing(bool is_hashing);
  [[nodiscard]] Hold building();

 private:
  class State;
  std::unique_ptr<State> state_;
};

// Throws UsageError for a value outside the card's range.
void check_card_settings(const std::optional<std::string>& pci_address, const CardSettings& settings);

}  // namespace sluice
