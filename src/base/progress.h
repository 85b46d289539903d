#pragma once

#include <algorithm>
#include <string>

#include "base/log.h"
#include "base/text.h"
#include "base/ticker.h"

namespace sluice {

// While this object lives, it logs every few seconds that a slow activity is still going on.
class Progress {
 public:
  Progress(const Log& log, const std::string& activity)
      : ticker_(Seconds{0}, [this, log, activity](const Stop& done) {
          for (Seconds pause{5}; !done.wait_for(pause); pause = std::min(pause * 1.5, Seconds{60}))
            log.info("still {} ({})", activity, format_duration(elapsed()));
        }) {}

  Seconds elapsed() const { return since(start_); }

 private:
  Clock::time_point start_ = Clock::now();
  Ticker ticker_;
};

}  // namespace sluice
