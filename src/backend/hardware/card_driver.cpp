#include "backend/hardware/card_driver.h"

#include <utility>

#include "platform/drivers.h"

namespace sluice {
namespace {

// Any other driver with sensors, such as nouveau.
class HwmonCard : public CardDriver {
 public:
  explicit HwmonCard(SysfsCard card) : card_(std::move(card)) {}

  Reading read() override { return card_.read_hwmon(); }
  HeatLimits heat_limits() const override { return card_.heat_limits(); }

 private:
  SysfsCard card_;
};

}  // namespace

ControlRefused ControlRefused::for_lack_of_rights() {
  return ControlRefused{"only root may do that. Start sluice with sudo, or on Windows as Administrator"};
}

ControlRefused ControlRefused::as_unsupported() {
  return ControlRefused{"this card or its driver does not offer that"};
}

std::unique_ptr<CardDriver> open_card(const std::string& pci_address, SysfsWriter writer) {
  SysfsCard card(pci_address, std::move(writer));
  const std::string driver = word_in(card.hwmon() / "name");
  const std::string vendor = word_in(card.device() / "vendor");
  if (driver == "amdgpu") return open_amdgpu_card(std::move(card));
  // An integrated GPU has no hwmon.
  if (driver == "i915" || driver == "xe" || vendor == "0x8086") return open_intel_card(std::move(card));
  if (is_there(card.hwmon())) return std::make_unique<HwmonCard>(std::move(card));
  if (const auto library = open_nvml()) {
    if (auto nvidia = open_nvidia_card(*library, pci_address)) return nvidia;
  }
  const auto library = open_adl();
  return library ? open_adl_card(*library, pci_address) : nullptr;
}

}  // namespace sluice
