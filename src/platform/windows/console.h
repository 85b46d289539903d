#pragma once

namespace sluice::native {

// Has the console take UTF-8 and colours, and keeps a click in it from blocking every write.
void set_up_console();
void restore_console();

}  // namespace sluice::native
