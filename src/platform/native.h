// What posix/ and windows/ each supply to the portable files of this folder, and what those share.
#pragma once

#include <uv.h>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

struct stack_st_X509;
struct x509_store_st;

namespace sluice::native {

// The path in an environment variable. Nothing if that is unset or empty.
std::optional<std::filesystem::path> path_from(const char* variable);

// Throws FileError.
void write_all(uv_file file, std::string_view bytes, const std::filesystem::path& name);

// How to start a program so that kill_with_children can find all that it starts.
unsigned spawn_flags();
void kill_with_children(int process);

// A job in the background must leave the terminal alone.
bool owns_terminal();
// A raw terminal delivers Ctrl+C and similar keys as input. This raises the signal that they stand for.
void raise_signal_of_key(char key);

// After the first, a crash calls CrashNote::write_all_notes(). Only the second is safe to call from there.
void watch_for_crashes();
void create_while_crashing(const std::filesystem::path& path);

// The two ways of why_untrusted(): OpenSSL's check against these roots, and this system's own check.
std::optional<std::string> why_untrusted_by(x509_store_st* roots, stack_st_X509* chain);
std::optional<std::string> why_untrusted_by_system(stack_st_X509* chain);

bool is_android();  // Only in posix/.

// Only in windows/. The console takes UTF-8 and colours, and a click in it does not block every write.
void set_up_console();
void restore_console();

// A loop for one thread's own use. Its handles must outlive it.
class PrivateLoop {
 public:
  PrivateLoop();
  ~PrivateLoop();
  PrivateLoop(const PrivateLoop&) = delete;
  PrivateLoop& operator=(const PrivateLoop&) = delete;

  uv_loop_t* get() { return &loop_; }

 private:
  uv_loop_t loop_{};
};

}  // namespace sluice::native
