#include "platform/terminal.h"

#include <atomic>
#include <string_view>
#include <thread>
#include <utility>

#include "platform/native.h"

namespace sluice {
namespace {

uv_file number_of(std::FILE* stream) {
  return stream == stdin ? 0 : stream == stdout ? 1 : 2;
}

}  // namespace

// It has a thread of its own, since Ctrl+C is a key like any other in a raw terminal, and must always work.
class KeyReader::Reader {
 public:
  explicit Reader(std::function<void(char)> on_key) : on_key_(std::move(on_key)) {
    loop_.get()->data = this;
    if (uv_tty_init(loop_.get(), &terminal_, 0, 1) < 0) return;
    uv_timer_init(loop_.get(), &timer_);
    uv_timer_start(&timer_, on_tick, 0, tick_milliseconds);
    thread_ = std::thread([this] {
      while (!is_done_) uv_run(loop_.get(), UV_RUN_ONCE);
      release_terminal();
    });
  }

  ~Reader() {
    is_done_ = true;
    if (thread_.joinable()) thread_.join();
  }

 private:
  static constexpr std::uint64_t tick_milliseconds = 100;
  static constexpr std::string_view signal_keys = "\x03\x1a\x1c";  // Ctrl with C, Z and the backslash.

  template <class UvHandle>
  static Reader& of(UvHandle* handle) {
    return *static_cast<Reader*>(handle->loop->data);
  }

  uv_stream_t* stream() { return reinterpret_cast<uv_stream_t*>(&terminal_); }

  static void on_tick(uv_timer_t* timer) {
    Reader& self = of(timer);
    const std::uint64_t now = uv_now(timer->loop);
    // The shell has reset the mode, if this process was stopped meanwhile.
    const bool was_away = now - std::exchange(self.last_tick_, now) > 5 * tick_milliseconds;
    if (was_away || !native::owns_terminal()) self.release_terminal();
    if (!self.is_reading_ && native::owns_terminal()) self.take_terminal();
  }

  void take_terminal() {
    const auto allocate = [](uv_handle_t* handle, std::size_t /*suggested*/, uv_buf_t* buffer) {
      *buffer = uv_buf_init(&of(handle).key_, 1);
    };
    uv_tty_set_mode(&terminal_, UV_TTY_MODE_NORMAL);  // libuv sets only a mode that it thinks is new.
    is_reading_ =
        uv_tty_set_mode(&terminal_, UV_TTY_MODE_RAW) == 0 && uv_read_start(stream(), allocate, on_read) == 0;
    if (is_reading_ && !std::exchange(has_announced_keys_, true)) on_key_('?');
  }

  void release_terminal() {
    is_reading_ = false;
    uv_read_stop(stream());
    if (native::owns_terminal()) uv_tty_set_mode(&terminal_, UV_TTY_MODE_NORMAL);
  }

  static void on_read(uv_stream_t* stream, ssize_t size, const uv_buf_t* /*buffer*/) {
    Reader& self = of(stream);
    if (size == 0) return;
    if (size > 0 && signal_keys.find(self.key_) == std::string_view::npos) return self.on_key_(self.key_);
    self.release_terminal();
    if (size > 0) native::raise_signal_of_key(self.key_);
  }

  std::function<void(char)> on_key_;
  char key_ = 0;
  bool is_reading_ = false;
  bool has_announced_keys_ = false;
  std::uint64_t last_tick_ = 0;
  std::atomic<bool> is_done_{false};
  uv_tty_t terminal_{};
  uv_timer_t timer_{};
  native::PrivateLoop loop_;
  std::thread thread_;
};

bool is_terminal(std::FILE* stream) {
  return uv_guess_handle(number_of(stream)) == UV_TTY;
}

void write_unbuffered(std::FILE* stream, std::string_view bytes) {
  native::write_all(number_of(stream), bytes, stream == stdout ? "to stdout" : "to stderr");
}

std::optional<std::string> read_typed_line() {
  constexpr std::size_t longest = 4096;
  std::string line;
  for (char letter = 0; letter != '\n' && line.size() < longest; line += letter) {
    uv_fs_t request{};
    const uv_buf_t buffer = uv_buf_init(&letter, 1);
    const int count = uv_fs_read(nullptr, &request, number_of(stdin), &buffer, 1, -1, nullptr);
    uv_fs_req_cleanup(&request);
    if (count <= 0) return std::nullopt;
  }
  return line.ends_with('\n') ? std::optional(line) : std::nullopt;
}

KeyReader::KeyReader(std::function<void(char)> on_key) {
  if (is_terminal(stdin)) reader_ = std::make_unique<Reader>(std::move(on_key));
}

KeyReader::~KeyReader() = default;

}  // namespace sluice
