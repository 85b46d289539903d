#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace sluice {

// Cuts a stream into lines, however its reads split or join them.
class LineSplitter {
 public:
  // Takes bytes from the front of `input` up to a line's end, and returns the line without its LF or CRLF.
  // With no line end there, it keeps them all for the next call. Throws length_error if a line is too long.
  std::optional<std::string> next(std::string_view& input);

  bool in_mid_line() const { return !unfinished_.empty(); }

 private:
  std::string unfinished_;
};

}  // namespace sluice
