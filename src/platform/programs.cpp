#include "platform/programs.h"

#include <array>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <sstream>
#include <vector>

#include "platform/native.h"

namespace sluice {
namespace {

constexpr std::size_t longest_output = 64 << 10;

std::vector<std::string> environment_with(std::map<std::string, std::string> variables) {
  variables.merge(environment_variables());
  std::vector<std::string> entries;
  entries.reserve(variables.size());
  for (const auto& [name, value] : variables) entries.push_back(std::string(name).append("=").append(value));
  return entries;
}

// Deletes itself once the program has ended and libuv has closed its handles.
class ChildProcess {
 public:
  ChildProcess(uv_loop_t* loop, ProgramCall call, OnProgramEnd on_end)
      : call_(std::move(call)), on_end_(std::move(on_end)) {
    uv_pipe_init(loop, &output_, 0);
    uv_timer_init(loop, &timer_);
    const int status = start(loop);
    process_.data = output_.data = timer_.data = this;
    if (status < 0) {
      result_.failure = uv_strerror(status);
      close(&timer_);
      return;
    }
    uv_read_start(reinterpret_cast<uv_stream_t*>(&output_), allocate, on_output);
    uv_timer_start(&timer_, on_tick, tick_ms, tick_ms);
  }

 private:
  static constexpr std::uint64_t tick_ms = 20;

  template <class UvHandle>
  static ChildProcess& of(UvHandle* handle) {
    return *static_cast<ChildProcess*>(handle->data);
  }

  int start(uv_loop_t* loop) {
    std::string program = call_.program;
    std::array<char*, 2> arguments{program.data()};
    std::vector<std::string> entries = environment_with(call_.variables);
    std::vector<char*> environment(entries.size() + 1);
    for (std::size_t i = 0; i < entries.size(); ++i) environment[i] = entries[i].data();
    std::array<uv_stdio_container_t, 3> streams{};
    streams[1].flags = static_cast<uv_stdio_flags>(UV_CREATE_PIPE | UV_WRITABLE_PIPE);
    streams[1].data.stream = reinterpret_cast<uv_stream_t*>(&output_);
    const uv_process_options_t options{.exit_cb = on_exit,
                                       .file = program.c_str(),
                                       .args = arguments.data(),
                                       .env = environment.data(),
                                       .flags = native::spawn_flags(),
                                       .stdio_count = streams.size(),
                                       .stdio = streams.data()};
    return uv_spawn(loop, &process_, &options);
  }

  static void allocate(uv_handle_t* handle, std::size_t /*suggested*/, uv_buf_t* buffer) {
    *buffer = uv_buf_init(of(handle).buffer_.data(), sizeof buffer_);
  }

  static void on_output(uv_stream_t* stream, ssize_t size, const uv_buf_t* buffer) {
    std::string& output = of(stream).result_.output;
    if (size > 0 && output.size() < longest_output)
      output.append(buffer->base, static_cast<std::size_t>(size));
  }

  static void on_tick(uv_timer_t* timer) {
    ChildProcess& self = of(timer);
    const bool is_late = std::chrono::steady_clock::now() - self.start_ > self.call_.limit;
    if (!is_late && !(self.call_.is_unwanted && self.call_.is_unwanted())) return;
    self.result_.failure = is_late ? "it took too long" : "it was stopped";
    native::kill_with_children(self.process_.pid);
  }

  static void on_exit(uv_process_t* process, std::int64_t status, int signal) {
    ChildProcess& self = of(process);
    // The last output gets one tick to arrive. The program's children may hold the pipe open for longer.
    uv_timer_start(&self.timer_, close, tick_ms, 0);
    if (!self.result_.failure.empty()) return;
    if (status != 0) self.result_.failure = "exit status " + std::to_string(status);
    if (signal != 0) self.result_.failure = "signal " + std::to_string(signal);
  }

  static void close(uv_timer_t* timer) {
    ChildProcess& self = of(timer);
    for (void* const handle : std::array<void*, 3>{&self.process_, &self.output_, timer})
      uv_close(static_cast<uv_handle_t*>(handle), on_closed);
  }

  static void on_closed(uv_handle_t* handle) {
    if (--of(handle).open_handles_ > 0) return;
    const std::unique_ptr<ChildProcess> self(&of(handle));
    self->on_end_(self->result_);
  }

  ProgramCall call_;
  OnProgramEnd on_end_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  ProgramResult result_;
  int open_handles_ = 3;
  std::array<char, 4096> buffer_{};
  uv_process_t process_{};
  uv_pipe_t output_{};
  uv_timer_t timer_{};
};

}  // namespace

std::map<std::string, std::string> environment_variables() {
  uv_env_item_t* items = nullptr;
  int count = 0;
  uv_os_environ(&items, &count);
  std::map<std::string, std::string> variables;
  for (int i = 0; i < count; ++i) variables.emplace(items[i].name, items[i].value);
  uv_os_free_environ(items, count);
  return variables;
}

bool program_exists(const std::string& program) {
  namespace fs = std::filesystem;
  constexpr bool is_posix = fs::path::preferred_separator == '/';
  const auto is_executable = [](const fs::path& path) {
    std::error_code missing;
    return is_posix ? fs::is_regular_file(path, missing) &&
                          (fs::status(path, missing).permissions() & fs::perms::owner_exec) != fs::perms::none
                    : fs::exists(path, missing) || fs::exists(path.string() + ".exe", missing);
  };
  if (fs::path(program).has_parent_path()) return is_executable(program);
  const char* const path = std::getenv("PATH");
  std::istringstream folders(path ? path : "/usr/bin:/bin");
  for (std::string folder; std::getline(folders, folder, is_posix ? ':' : ';');) {
    if (is_executable(fs::path(folder) / program)) return true;
  }
  return !is_posix && is_executable(program);  // Windows looks in the current folder too.
}

void start_program(uv_loop_t* loop, ProgramCall call, OnProgramEnd on_end) {
  new ChildProcess(loop, std::move(call), std::move(on_end));
}

ProgramResult run_program(const ProgramCall& call) {
  ProgramResult result;
  native::PrivateLoop loop;
  start_program(loop.get(), call, [&](const ProgramResult& it) { result = it; });
  uv_run(loop.get(), UV_RUN_DEFAULT);
  return result;
}

}  // namespace sluice
