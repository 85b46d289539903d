#include "app/keyboard.h"

#include <unistd.h>
#include <cctype>
#include "app/report.h"

namespace sluice {
namespace {

// A job in the background would be stopped for touching the terminal.
bool owns_terminal() {
  return tcgetpgrp(STDIN_FILENO) == getpgrp();
}

}  // namespace

Keyboard::Keyboard(const App& app, Loop& loop, Miner& miner) : log_(app.log), miner_(miner), timer_(loop) {
  if (!isatty(STDIN_FILENO)) return;
  timer_.every(Seconds{0.1}, [this] { poll(); });
}

// The mode is checked each time, since a shell resets it over Ctrl+Z.
void Keyboard::poll() {
  termios mode{};
  if (!owns_terminal() || tcgetattr(STDIN_FILENO, &mode) != 0) return;
  if (!original_ || (mode.c_lflag & ICANON) != 0) {
    const bool is_first = !original_;
    if (is_first) original_ = mode;
    mode.c_lflag &= ~static_cast<tcflag_t>(ICANON | ECHO);
    mode.c_cc[VMIN] = mode.c_cc[VTIME] = 0;
    tcsetattr(STDIN_FILENO, TCSANOW, &mode);
    if (is_first) press('?');
  }
  if (char key = 0; read(STDIN_FILENO, &key, 1) == 1) press(key);
}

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
      for (const CardStatus& gpu : miner_.snapshot().gpus) report_health(log_, gpu);
      return;
    case 'q':
      return miner_.finish(ExitStatus::done);
    case '?':
      return log_.info("keys: h hash rate, p pause, r resume, s results, c connection, e health, q quit");
    default:
      return;
  }
}

void Keyboard::restore() {
  if (original_ && owns_terminal()) tcsetattr(STDIN_FILENO, TCSANOW, &*original_);
}

}  // namespace sluice
