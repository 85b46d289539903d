#pragma once

#include <list>
#include <vector>

#include "backend/hardware/card_care.h"
#include "backend/rig/worker.h"

namespace sluice {

// All mining devices, with their workers. Only its end waits for a driver.
class Farm {
 public:
  Farm(const std::vector<opencl::Device>& devices, FarmSettings settings, FarmEvents events, const Log& log);
  ~Farm();
  Farm(const Farm&) = delete;
  Farm& operator=(const Farm&) = delete;

  // Null lets the devices idle.
  void set_job(JobPtr job) { workshop_.board.post(std::move(job)); }

  std::vector<CardStatus> status() const;

 private:
  std::list<Card> gpus_;
  Workshop workshop_;
  std::list<Worker> workers_;
  // These end first, since a worker may never.
  Host host_;
  std::list<CardCare> cares_;
  std::optional<Ticker> messenger_;
  std::optional<Ticker> watchdog_;
};

}  // namespace sluice
