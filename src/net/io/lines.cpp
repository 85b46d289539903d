#include "net/io/lines.h"

#include <utility>

#include "base/text.h"
#include "net/io/limits.h"
#include "net/protocols/common/protocol_error.h"

namespace sluice {

std::optional<std::string> LineSplitter::next(std::string_view& input) {
  const std::string_view part = input.substr(0, input.find('\n'));
  if (unfinished_.size() + part.size() > limits::line_bytes) {
    throw ProtocolError("a line is longer than " + format_size(limits::line_bytes));
  }
  unfinished_ += part;
  input.remove_prefix(part.size());
  if (input.empty()) return std::nullopt;

  input.remove_prefix(1);
  if (unfinished_.ends_with('\r')) unfinished_.pop_back();
  return std::exchange(unfinished_, {});
}

}  // namespace sluice
