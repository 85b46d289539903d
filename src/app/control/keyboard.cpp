#include "app/control/keyboard.h"

#include <cctype>
#include "app/reports/report.h"

namespace sluice {

Keyboard::Keyboard(const App& app, Loop& loop, Miner& miner)
    : log_(app.log),
      miner_(miner),
      mailbox_(loop),
      reader_([this](char key) { mailbox_.post([this, key] { press(key); }); }) {}

void Keyboard::press(char key) {
  switch (std::tolower(static_cast<unsigned char>(key))) {
    case 'h':
      return report_rates(log_, miner_.snapshot());
    case 'p':
      return miner_.set_paused(true);
    case 'r':
      return miner_.set_paused(false);
    case 's':
      return report_results(log_, miner_.snapshot());
    case 'c':
      return report_connection(log_, miner_.snapshot());
    case 'e':
      return report_health(log_, miner_.snapshot());
    case 'q':
      return miner_.finish(ExitStatus::done, "on request");
    case '?':
      return log_.info("keys: h hash rate, p pause, r resume, s results, c connection, e health, q quit");
    default:
      return;
  }
}

}  // namespace sluice
