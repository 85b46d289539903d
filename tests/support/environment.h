#pragma once

#include <cstdlib>

namespace sluice::test {

// The variables behind config_folder() and cache_folder().
#ifdef _WIN32
constexpr const char* config_home = "APPDATA";
constexpr const char* cache_home = "LOCALAPPDATA";
#else
constexpr const char* config_home = "XDG_CONFIG_HOME";
constexpr const char* cache_home = "XDG_CACHE_HOME";
#endif

// Null removes the variable. On Windows, so does an empty value.
inline void set_variable(const char* name, const char* value) {
#ifdef _WIN32
  _putenv_s(name, value ? value : "");
#else
  if (value) {
    setenv(name, value, 1);
  } else {
    unsetenv(name);
  }
#endif
}

}  // namespace sluice::test
