#include "platform/programs.h"

#include <array>
#include <cstdlib>
#include <filesystem>
#include <sstream>
#include <vector>

#include "platform/native.h"

namespace sluice {
namespace {

constexpr std::size_t longest_output = 64 << 10;

std::vector<std::string> environment_with(std::map<std::string, std::string> variables) {
  uv_env_item_t* items = nullptr;
  int count = 0;
  uv_os_environ(&items, &count);
  for (int i = 0; i < count; ++i) variables.emplace(items[i].name, items[i].value);
  uv_os_free_environ(items, count);
  std::vector<std::string> entries;
  entries.reserve(variables.size());
  for (const auto& [name, value] : variables) entries.push_back(std::string(name).append("=").append(value));
  return entries;
}

class ChildProcess {
 public:
  explicit ChildProcess(const ProgramCall& call) : call_(call) {
    loop_.get()->data = this;
    uv_pipe_init(loop_.get(), &output_, 0);
    uv_timer_init(loop_.get(), &timer_);
  }

  ProgramResult run() {
    if (const int status = start(); status < 0) return {.failure = uv_strerror(status)};
    uv_read_start(reinterpret_cast<uv_stream_t*>(&output_), allocate, on_output);
    uv_timer_start(&timer_, on_tick, 20, 20);
    while (!has_ended_) uv_run(loop_.get(), UV_RUN_ONCE);
    // What it has left running may hold the pipe open, so its end is not waited for.
    for (std::size_t size = SIZE_MAX; size != result_.output.size();) {
      size = result_.output.size();
      uv_run(loop_.get(), UV_RUN_NOWAIT);
    }
    return result_;
  }

 private:
  template <class UvHandle>
  static ChildProcess& of(UvHandle* handle) {
    return *static_cast<ChildProcess*>(handle->loop->data);
  }

  int start() {
    std::string program = call_.program;
    std::array<char*, 2> arguments{program.data()};
    std::vector<std::string> entries = environment_with(call_.variables);
    std::vector<char*> environment(entries.size() + 1);
    for (std::size_t i = 0; i < entries.size(); ++i) environment[i] = entries[i].data();
    std::array<uv_stdio_container_t, 3> streams{};
    streams[1].flags = static_cast<uv_stdio_flags>(UV_CREATE_PIPE | UV_WRITABLE_PIPE);
    streams[1].data.stream = reinterpret_cast<uv_stream_t*>(&output_);
    const uv_process_options_t options{.exit_cb = on_end,
                                       .file = program.c_str(),
                                       .args = arguments.data(),
                                       .env = environment.data(),
                                       .flags = native::spawn_flags(),
                                       .stdio_count = streams.size(),
                                       .stdio = streams.data()};
    return uv_spawn(loop_.get(), &process_, &options);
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

  static void on_end(uv_process_t* process, std::int64_t status, int signal) {
    ChildProcess& self = of(process);
    self.has_ended_ = true;
    uv_timer_stop(&self.timer_);
    if (!self.result_.failure.empty()) return;
    if (status != 0) self.result_.failure = "exit status " + std::to_string(status);
    if (signal != 0) self.result_.failure = "signal " + std::to_string(signal);
  }

  const ProgramCall& call_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  ProgramResult result_;
  bool has_ended_ = false;
  std::array<char, 4096> buffer_{};
  uv_process_t process_{};
  uv_pipe_t output_{};
  uv_timer_t timer_{};
  native::PrivateLoop loop_;
};

}  // namespace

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

ProgramResult run_program(const ProgramCall& call) {
  return ChildProcess(call).run();
}

}  // namespace sluice
