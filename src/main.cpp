#include "app/run.h"
#include "config/invocation.h"
#include "platform/process.h"

int main(int count, char** arguments) {
  sluice::prepare_process();
  const sluice::ExitStatus status = sluice::run(sluice::without_own_name({arguments, arguments + count}));
  sluice::release_process();
  if (status != sluice::ExitStatus::done) sluice::wait_to_be_read();
  return static_cast<int>(status);
}
