#include "platform/posix/wayland_idle.h"

#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace sluice::native {
namespace {

// It speaks the few messages itself. Each is 32-bit words: an object, its size and opcode, and arguments.
class WaylandClock : public IdleClock {
 public:
  WaylandClock() : socket_(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)) {}
  ~WaylandClock() override { close(socket_); }
  WaylandClock(const WaylandClock&) = delete;
  WaylandClock& operator=(const WaylandClock&) = delete;

  bool subscribe(const std::string& path) {
    sockaddr_un address{.sun_family = AF_UNIX};
    path.copy(address.sun_path, sizeof address.sun_path - 1);
    if (connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) return false;
    request(display, 1, {registry});
    request(display, 0, {end_of_list});
    while (!has_list_) {
      if (!receive(1000)) return false;
    }
    if (!bind("wl_seat", 1, seat)) return false;
    // Version 2 goes by input alone. With version 1, a video that plays also counts as use.
    const std::uint32_t version = bind("ext_idle_notifier_v1", 2, notifier);
    if (version == 0) return false;
    request(notifier, version, {notification, static_cast<std::uint32_t>(delay.count()), seat});
    return true;
  }

  const char* source() const override { return "the Wayland compositor"; }

  Time idle_time() override {
    while (receive(0)) continue;
    if (is_broken_) return std::nullopt;
    return idle_since_ ? Time(std::chrono::steady_clock::now() - *idle_since_) : std::chrono::seconds(0);
  }

 private:
  enum Object : std::uint32_t { display = 1, registry, end_of_list, seat, notifier, notification };
  struct Offer {
    std::uint32_t name = 0;
    std::uint32_t version = 0;
  };
  static constexpr std::chrono::milliseconds delay{500};

  void request(Object object, std::uint32_t opcode, std::vector<std::uint32_t> words) {
    const auto bytes = static_cast<std::uint32_t>(4 * words.size() + 8);
    words.insert(words.begin(), {object, bytes << 16 | opcode});
    is_broken_ |= send(socket_, words.data(), bytes, MSG_NOSIGNAL) < 0;
  }

  // The version that was agreed. Zero if the compositor lacks the interface.
  std::uint32_t bind(const std::string& interface, std::uint32_t highest, Object object) {
    const Offer offer = offers_[interface];
    const std::uint32_t version = std::min(offer.version, highest);
    std::vector<std::uint32_t> words{offer.name, static_cast<std::uint32_t>(interface.size() + 1)};
    words.resize(3 + interface.size() / 4);
    std::memcpy(&words[2], interface.c_str(), interface.size() + 1);
    words.insert(words.end(), {version, object});
    if (version != 0) request(registry, 0, words);
    return version;
  }

  // False if nothing came in time.
  bool receive(int milliseconds) {
    pollfd wait{.fd = socket_, .events = POLLIN};
    if (is_broken_ || poll(&wait, 1, milliseconds) <= 0) return false;
    std::array<char, 4096> chunk{};
    const ssize_t count = recv(socket_, chunk.data(), chunk.size(), 0);
    is_broken_ = count <= 0;
    if (count > 0) input_.append(chunk.data(), static_cast<std::size_t>(count));
    while (!is_broken_ && input_.size() >= 8 && input_.size() >= word_at(4) >> 16) {
      const std::size_t size = word_at(4) >> 16;
      is_broken_ = size < 8;
      handle(word_at(0), word_at(4) & 0xFFFF, size);
      input_.erase(0, size);
    }
    return !is_broken_;
  }

  void handle(std::uint32_t object, std::uint32_t event, std::size_t size) {
    if (object == display && event == 0) is_broken_ = true;
    if (object == end_of_list) has_list_ = true;
    if (object == registry && event == 0 && size > 20) {
      offers_.try_emplace(input_.c_str() + 16, Offer{word_at(8), word_at(size - 4)});
    }
    if (object == notification && event == 0) idle_since_ = std::chrono::steady_clock::now() - delay;
    if (object == notification && event == 1) idle_since_.reset();
  }

  std::uint32_t word_at(std::size_t offset) const {
    std::uint32_t word = 0;
    std::memcpy(&word, input_.data() + offset, sizeof word);
    return word;
  }

  int socket_;
  std::string input_;
  std::map<std::string, Offer> offers_;
  bool has_list_ = false;
  bool is_broken_ = false;
  std::optional<std::chrono::steady_clock::time_point> idle_since_;
};

}  // namespace

std::unique_ptr<IdleClock> open_wayland_clock() {
  const char* const name = std::getenv("WAYLAND_DISPLAY");
  const char* const folder = std::getenv("XDG_RUNTIME_DIR");
  if (!name) return nullptr;
  auto clock = std::make_unique<WaylandClock>();
  if (!clock->subscribe(std::filesystem::path(folder ? folder : "") / name)) return nullptr;
  return clock;
}

}  // namespace sluice::native
