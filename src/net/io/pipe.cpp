#include "net/io/pipe.h"

#include <array>
#include <utility>

#include "net/io/handle.h"

namespace sluice {
namespace {

constexpr Seconds longest_call{10};
constexpr std::size_t longest_question = 64;
constexpr std::size_t most_callers = 16;

}  // namespace

// One side of a call. `on_end` comes when the other side hangs up or the time is over.
class PipeEnd {
 public:
  PipeEnd(Loop& loop, Task on_data, Task on_end)
      : on_data_(std::move(on_data)),
        on_end_(std::move(on_end)),
        timer_(loop),
        pipe_(open_handle(loop, this, uv_pipe_init, 0)) {
    timer_.once(longest_call, on_end_);
  }

  uv_pipe_t* pipe() const { return pipe_.get(); }
  uv_stream_t* stream() const { return reinterpret_cast<uv_stream_t*>(pipe()); }
  const std::string& received() const { return received_; }

  void start_reading() const {
    const auto lend_buffer = [](uv_handle_t* handle, std::size_t /*suggested*/, uv_buf_t* buffer) {
      auto& memory = static_cast<PipeEnd*>(handle->data)->buffer_;
      *buffer = uv_buf_init(memory.data(), static_cast<unsigned>(memory.size()));
    };
    uv_read_start(stream(), lend_buffer, [](uv_stream_t* source, ssize_t size, const uv_buf_t* buffer) {
      with_owner<PipeEnd>(source, [&](PipeEnd& self) {
        if (size > 0) self.received_.append(buffer->base, static_cast<std::size_t>(size));
        notify(size < 0 ? self.on_end_ : self.on_data_);
      });
    });
  }

  void write(std::string bytes, bool ends_call) const {
    auto* const sending = new Sending{.bytes = std::move(bytes), .ends_call = ends_call};
    sending->request.data = sending;
    const uv_buf_t buffer = uv_buf_init(sending->bytes.data(), static_cast<unsigned>(sending->bytes.size()));
    const auto on_written = [](uv_write_t* request, int /*status*/) {
      const std::unique_ptr<Sending> sent(static_cast<Sending*>(request->data));
      if (sent->ends_call) with_owner<PipeEnd>(request->handle, [](PipeEnd& self) { notify(self.on_end_); });
    };
    if (uv_write(&sending->request, stream(), &buffer, 1, on_written) < 0) delete sending;
  }

 private:
  struct Sending {
    uv_write_t request{};
    std::string bytes;
    bool ends_call = false;
  };

  Task on_data_;
  Task on_end_;
  Timer timer_;
  Handle<uv_pipe_t> pipe_;
  std::array<char, 4096> buffer_{};
  std::string received_;
};

PipeServer::PipeServer(Loop& loop, const std::string& name, Handler handler)
    : loop_(loop), handler_(std::move(handler)), listener_(open_handle(loop, this, uv_pipe_init, 0)) {
  const auto on_connection = [](uv_stream_t* listener, int status) {
    if (status == 0) with_owner<PipeServer>(listener, [](PipeServer& it) { it.admit(); });
  };
  check_uv(uv_pipe_bind(listener_.get(), name.c_str()), "make a pipe");
  check_uv(uv_listen(reinterpret_cast<uv_stream_t*>(listener_.get()), most_callers, on_connection),
           "listen on a pipe");
}

PipeServer::~PipeServer() = default;

void PipeServer::admit() {
  if (callers_.size() >= most_callers) callers_.erase(callers_.begin());
  const std::uint64_t id = ++callers_seen_;
  const auto hang_up = [this, id] { callers_.erase(id); };
  const auto answer = [this, id, hang_up] {
    const PipeEnd& caller = *callers_.at(id);
    const std::size_t end = caller.received().find('\n');
    if (caller.received().size() > longest_question) return hang_up();
    if (end == std::string::npos) return;
    uv_read_stop(caller.stream());
    caller.write(handler_(caller.received().substr(0, end)), true);
  };
  const PipeEnd& caller = *(callers_[id] = std::make_unique<PipeEnd>(loop_, answer, hang_up));
  if (uv_accept(reinterpret_cast<uv_stream_t*>(listener_.get()), caller.stream()) < 0) return hang_up();
  caller.start_reading();
}

std::optional<std::string> ask_pipe(const std::string& name, const std::string& question) {
  Loop loop;
  uv_connect_t request{};  // It must outlast the loop's last turn, which cancels it.
  std::string line = question + '\n';
  std::string answer;
  {
    const PipeEnd end(loop, {}, [&] { loop.stop(); });
    request.data = &line;
    uv_pipe_connect(&request, end.pipe(), name.c_str(), [](uv_connect_t* call, int status) {
      with_owner<PipeEnd>(call->handle, [&](const PipeEnd& self) {
        if (status < 0) return uv_stop(call->handle->loop);
        self.write(*static_cast<std::string*>(call->data), false);
        self.start_reading();
      });
    });
    loop.run();
    answer = end.received();
  }
  loop.close();
  return answer.empty() ? std::nullopt : std::optional(answer);
}

}  // namespace sluice
