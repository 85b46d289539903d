#pragma once

#include <cstdio>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace sluice {

bool is_terminal(std::FILE* stream);
bool shows_colours(std::FILE* stream);

struct TerminalSize {
  std::size_t columns = 80;
  std::size_t rows = 24;
};
// Of stdout. Nothing if that is no terminal.
std::optional<TerminalSize> terminal_size();

// Bypasses the stream's buffer and its lock. A stalled write that held the lock would block the exit. Throws
// FileError.
void write_unbuffered(std::FILE* stream, std::string_view bytes);

// Reads a line of stdin, likewise unbuffered. Returns nothing at the end of the input.
std::optional<std::string> read_typed_line();

// Reports each key that is pressed in the terminal, from a thread of its own. Keys are not echoed.
// The first report is '?', once the keys work. With no terminal, or in the background, nothing is reported.
class KeyReader {
 public:
  explicit KeyReader(std::function<void(char)> on_key);
  ~KeyReader();
  KeyReader(const KeyReader&) = delete;
  KeyReader& operator=(const KeyReader&) = delete;

 private:
  class Reader;
  std::unique_ptr<Reader> reader_;
};

}  // namespace sluice
