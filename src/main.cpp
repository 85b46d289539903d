#include "app/run.h"

int main(int count, char** arguments) {
  return static_cast<int>(sluice::run({arguments + 1, arguments + count}));
}
