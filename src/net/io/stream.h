#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace sluice {

namespace limits {  // docs/protocols.md lists these.
constexpr std::size_t line_bytes = 64 << 10;
constexpr std::size_t unsent_bytes = 2 << 20;
}  // namespace limits

// These are called from the loop, never from within a call to the stream.
struct StreamEvents {
  std::function<void()> on_open;
  std::function<void(std::string_view bytes)> on_data;
  std::function<void()> on_written;  // The system has taken the bytes of one write. Only sockets tell this.
  std::function<void(const std::string& reason)> on_closed;  // The last event, even if it never opened.
};

// The reason when the other side has closed or reset the connection.
constexpr std::string_view hung_up = "the other side hung up";

struct PeerInfo {
  std::optional<std::string> address;
  std::optional<std::string> tls_version;
  std::optional<std::string> fingerprint;
};

// Bytes in both directions. A stream opens or fails within its own time limit; destroying it closes it.
class Stream {
 public:
  virtual ~Stream() = default;

  // The stream must be open.
  virtual void write(std::string bytes) = 0;
  virtual PeerInfo peer() const = 0;
};

// Opens the stream that a Layer runs on.
using Dialer = std::function<std::unique_ptr<Stream>(StreamEvents)>;

}  // namespace sluice
