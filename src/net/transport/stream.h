#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace sluice {

// All come from the loop, never from within a call to the stream.
struct StreamEvents {
  std::function<void()> on_open;
  std::function<void(std::string_view bytes)> on_data;
  std::function<void(const std::string& reason)> on_closed;  // Also if it never opened. Nothing follows.
};

// Bytes in both directions. A stream opens or fails within its own time limit; destroying it closes it.
class Stream {
 public:
  virtual ~Stream() = default;

  // Only once it is open.
  virtual void write(std::string bytes) = 0;
};

}  // namespace sluice
