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

// Past the stream's buffer and its lock, which a stalled write would keep from the process's exit. Throws
// FileError.
void write_unbuffered(std::FILE* stream, std::string_view bytes);

// A line of stdin, read past the stream in the same way. Nothing at the input's end.
std::optional<std::string> read_typed_line();

// While it lives, it reports each key that is pressed in the terminal, unechoed and from a thread of its own.
// The first report is '?', once the keys work. With no terminal, or in the background, it does nothing.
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
