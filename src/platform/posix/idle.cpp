// The four ways in which a Linux desktop tells how long its user has been away.
#include <poll.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "platform/drivers.h"
#include "platform/machine.h"

namespace sluice {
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

// Null unless a compositor offers ext_idle_notifier_v1, as KDE's and Sway do.
std::unique_ptr<IdleClock> open_wayland_clock() {
  const char* const name = std::getenv("WAYLAND_DISPLAY");
  const char* const folder = std::getenv("XDG_RUNTIME_DIR");
  if (!name) return nullptr;
  auto clock = std::make_unique<WaylandClock>();
  if (!clock->subscribe(std::filesystem::path(folder ? folder : "") / name)) return nullptr;
  return clock;
}

// For functions that every release of their library has.
template <class Result, class... Arguments>
Result call_in(const Library& library, const char* name, Arguments... arguments) {
  return library.function<Result(Arguments...)>(name)(arguments...);
}

// Through XCB, since Xlib ends the process when its server goes.
class X11Clock : public IdleClock {
 public:
  explicit X11Clock(Library xcb) : xcb_(xcb), server_(call_in<void*>(xcb_, "xcb_connect", none, none)) {}
  ~X11Clock() override { call_in<void>(xcb_, "xcb_disconnect", server_); }
  X11Clock(const X11Clock&) = delete;
  X11Clock& operator=(const X11Clock&) = delete;

  const char* source() const override { return "the X server"; }

  Time idle_time() override {
    if (call_in<int>(xcb_, "xcb_connection_has_error", server_) != 0 || is_xwayland()) return std::nullopt;
    const auto screens =
        call_in<Screens>(xcb_, "xcb_setup_roots_iterator", call_in<void*>(xcb_, "xcb_get_setup", server_));
    std::array<std::uint32_t, 2> message{0, *screens.root_window};
    std::array<iovec, 3> parts{
        {{}, {}, {message.data(), sizeof message}}};  // XCB needs two before the first.
    const Request query_info{.extension = &screen_saver_};
    const Reply info =
        reply_to(call_in<unsigned>(xcb_, "xcb_send_request", server_, 1, &parts[2], &query_info));
    return info ? Time(std::chrono::milliseconds((*info)[4])) : std::nullopt;
  }

 private:
  struct Screens {
    const std::uint32_t* root_window;
    int left;
    int index;
  };
  struct Extension {
    const char* name;
    int id = 0;
  };
  struct Request {
    std::size_t parts = 1;
    Extension* extension = nullptr;
    std::uint8_t opcode = 1;
    std::uint8_t has_no_reply = 0;
  };
  struct Cookie {
    unsigned sequence;
  };
  using Reply = std::unique_ptr<std::array<std::uint32_t, 8>, void (*)(void*)>;
  static constexpr const void* none = nullptr;

  Reply reply_to(unsigned sequence) const {
    return {call_in<Reply::pointer>(xcb_, "xcb_wait_for_reply", server_, sequence, none), std::free};
  }

  // It sees only the input that goes to its own windows.
  bool is_xwayland() const {
    constexpr std::string_view name = "XWAYLAND";
    const Reply extension = reply_to(call_in<Cookie>(xcb_, "xcb_query_extension", server_,
                                                     static_cast<std::uint16_t>(name.size()), name.data())
                                         .sequence);
    return !extension || (*extension)[2] != 0;
  }

  Library xcb_;
  void* server_;
  Extension screen_saver_{"MIT-SCREEN-SAVER"};
};

// One of the two D-Bus buses, through systemd's library.
class BusClock : public IdleClock {
 public:
  BusClock(Library systemd, const char* opener) : systemd_(systemd) {
    if (call_in<int>(systemd_, opener, &bus_) < 0) bus_ = nullptr;
    const auto limit = systemd_.function<int(void*, std::uint64_t)>("sd_bus_set_method_call_timeout");
    if (bus_ && limit) limit(bus_, 1'000'000);
  }
  ~BusClock() override { call_in<void*>(systemd_, "sd_bus_flush_close_unref", bus_); }
  BusClock(const BusClock&) = delete;
  BusClock& operator=(const BusClock&) = delete;

 protected:
  static constexpr const void* no_error_text = nullptr;
  Library systemd_;
  void* bus_ = nullptr;
};

class GnomeClock : public BusClock {
 public:
  explicit GnomeClock(Library systemd) : BusClock(systemd, "sd_bus_open_user") {}

  const char* source() const override { return "GNOME"; }

  Time idle_time() override {
    using Text = const char*;
    const auto call = systemd_.function<int(void*, Text, Text, Text, Text, const void*, void**, Text, ...)>(
        "sd_bus_call_method");
    const Text monitor = "org.gnome.Mutter.IdleMonitor";
    void* reply = nullptr;
    std::uint64_t milliseconds = 0;
    const bool has_answer =
        bus_ &&
        call(bus_, monitor, "/org/gnome/Mutter/IdleMonitor/Core", monitor, "GetIdletime", no_error_text,
             &reply, "") >= 0 &&
        call_in<int>(systemd_, "sd_bus_message_read_basic", reply, 't', &milliseconds) > 0;
    call_in<void*>(systemd_, "sd_bus_message_unref", reply);
    return has_answer ? Time(std::chrono::milliseconds(milliseconds)) : std::nullopt;
  }
};

// The only one that a system service can ask. A desktop tells it only after a delay of its own, or never.
class LogindClock : public BusClock {
 public:
  explicit LogindClock(Library systemd) : BusClock(systemd, "sd_bus_open_system") {}

  const char* source() const override { return "logind"; }

  Time idle_time() override {
    int is_idle = 0;
    std::uint64_t since = 0;
    if (!get("IdleHint", 'b', &is_idle) || !get("IdleSinceHintMonotonic", 't', &since)) return std::nullopt;
    if (!is_idle) return std::chrono::seconds(0);
    timespec now{};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return std::chrono::seconds(now.tv_sec) + std::chrono::nanoseconds(now.tv_nsec) -
           std::chrono::microseconds(since);
  }

 private:
  bool get(const char* property, char type, void* value) const {
    return bus_ && call_in<int>(systemd_, "sd_bus_get_property_trivial", bus_, "org.freedesktop.login1",
                                "/org/freedesktop/login1", "org.freedesktop.login1.Manager", property,
                                no_error_text, type, value) >= 0;
  }
};

template <class Source>
std::unique_ptr<IdleClock> if_it_answers(const char* library_name) {
  const auto library = Library::try_open(library_name);
  auto clock = library ? std::make_unique<Source>(*library) : nullptr;
  if (!clock || !clock->idle_time()) return nullptr;
  return clock;
}

}  // namespace

std::unique_ptr<IdleClock> open_idle_clock() {
  auto clock = open_wayland_clock();
  if (!clock) clock = if_it_answers<GnomeClock>("libsystemd.so.0");
  if (!clock && !std::getenv("WAYLAND_DISPLAY")) clock = if_it_answers<X11Clock>("libxcb.so.1");
  if (!clock) clock = if_it_answers<LogindClock>("libsystemd.so.0");
  return clock;
}

}  // namespace sluice
