// libuv closes by a raw system call, which TSan misses. The descriptor's next owner then seems to race with
// libuv. This sends that one call through the C library's close, which TSan sees.
#include <dlfcn.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cstdarg>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the C library's name is reserved.
long syscall(long number, ...) noexcept {
  std::array<long, 6> words{};  // As many as any system call takes.
  std::va_list arguments;
  va_start(arguments, number);
  for (long& word : words) word = va_arg(arguments, long);
  va_end(arguments);
  if (number == SYS_close) return close(static_cast<int>(words[0]));
  static const auto real = reinterpret_cast<decltype(&syscall)>(dlsym(RTLD_NEXT, "syscall"));
  return real(number, words[0], words[1], words[2], words[3], words[4], words[5]);
}
