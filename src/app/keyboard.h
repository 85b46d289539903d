#pragma once

#include <termios.h>
#include <optional>
#include "app/miner.h"

namespace sluice {

// Hot keys, if the standard input is a terminal.
class Keyboard {
 public:
  Keyboard(const App& app, Loop& loop, Miner& miner);
  ~Keyboard() { restore(); }
  Keyboard(const Keyboard&) = delete;
  Keyboard& operator=(const Keyboard&) = delete;

 private:
  void poll();
  void press(char key);
  void restore();

  Log log_;
  Miner& miner_;
  std::optional<termios> original_;
  Timer timer_;
};

}  // namespace sluice
