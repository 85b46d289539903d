#include "base/progress.h"

#include "base/text.h"

namespace sluice {

Progress::Progress(Log log, std::string activity)
    : ticker_([this, log = std::move(log), activity = std::move(activity)] {
        for (Seconds pause{5}; !done_.wait_for(pause); pause = std::min(pause * 1.5, Seconds{60})) {
          log.info("still {} ({})", activity, format_duration(elapsed()));
        }
      }) {}

Progress::~Progress() {
  done_.request();
  ticker_.join();
}

}  // namespace sluice
