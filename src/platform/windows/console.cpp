#include "platform/native.h"
#include "platform/process.h"
#include "platform/terminal.h"

#include <conio.h>

#include <array>
#include <optional>

namespace sluice {
namespace {

constexpr std::array<DWORD, 3> console_streams{STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE};

std::optional<DWORD> mode_of(DWORD stream) {
  DWORD mode = 0;
  return GetConsoleMode(GetStdHandle(stream), &mode) ? std::optional(mode) : std::nullopt;
}

struct ConsoleState {
  UINT input_page = GetConsoleCP();
  UINT output_page = GetConsoleOutputCP();
  std::array<std::optional<DWORD>, 3> modes{mode_of(console_streams[0]), mode_of(console_streams[1]),
                                            mode_of(console_streams[2])};
};

// A console keeps its state when the program ends.
const ConsoleState& console_as_found() {
  static const ConsoleState state;
  return state;
}

}  // namespace

void native::set_up_console() {
  const auto& modes = console_as_found().modes;
  SetConsoleCP(CP_UTF8);
  SetConsoleOutputCP(CP_UTF8);
  if (modes[0])
    SetConsoleMode(GetStdHandle(STD_INPUT_HANDLE),
                   (*modes[0] & ~ENABLE_QUICK_EDIT_MODE) | ENABLE_EXTENDED_FLAGS);
  for (const std::size_t output : {1, 2}) {
    if (modes[output])
      SetConsoleMode(GetStdHandle(console_streams[output]),
                     *modes[output] | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
  }
}

void native::restore_console() {
  const ConsoleState& found = console_as_found();
  SetConsoleCP(found.input_page);
  SetConsoleOutputCP(found.output_page);
  for (std::size_t i = 0; i < console_streams.size(); ++i) {
    if (found.modes[i]) SetConsoleMode(GetStdHandle(console_streams[i]), *found.modes[i]);
  }
}

// Not for ever, since a scheduled task has a console to itself too, and is restarted only once it has ended.
void wait_to_be_read() {
  DWORD process = 0;
  if (GetConsoleProcessList(&process, 1) != 1 || !mode_of(STD_INPUT_HANDLE)) return;
  std::fputs("Press a key to close this window.\n", stderr);
  for (int tenths = 0; tenths < 6000 && !_kbhit(); ++tenths) Sleep(100);
}

bool shows_colours(std::FILE* stream) {
  const auto mode = mode_of(stream == stdout ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
  return (mode.value_or(0) & ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

std::optional<TerminalSize> terminal_size() {
  CONSOLE_SCREEN_BUFFER_INFO screen{};
  if (!GetConsoleScreenBufferInfo(GetStdHandle(STD_OUTPUT_HANDLE), &screen)) return std::nullopt;
  return TerminalSize{static_cast<std::size_t>(screen.srWindow.Right - screen.srWindow.Left + 1),
                      static_cast<std::size_t>(screen.srWindow.Bottom - screen.srWindow.Top + 1)};
}

bool native::owns_terminal() {
  return true;
}

}  // namespace sluice
