#pragma once

#include "app/mining/miner.h"
#include "platform/terminal.h"

namespace sluice {

// Hot keys, if the standard input is a terminal.
class Keyboard {
 public:
  Keyboard(const App& app, Loop& loop, Miner& miner);

 private:
  void press(char key);

  Log log_;
  Miner& miner_;
  Mailbox mailbox_;
  KeyReader reader_;
};

}  // namespace sluice
