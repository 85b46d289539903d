#pragma once

#include <optional>
#include <string>
#include <vector>

namespace sluice {

// A library loaded at run time. It is never closed: drivers leave threads and exit handlers behind that need
// their code.
class Library {
 public:
  // By its path, or by a bare name from the system's own folders. Throws runtime_error with the reason.
  explicit Library(const std::string& name);
  explicit Library(void* handle) : handle_(handle) {}

  // The first of these that loads.
  static std::optional<Library> first_of(const std::vector<std::string>& names);

  // Null if the library lacks it.
  void* address(const char* name) const;
  template <class Function>
  Function* function(const char* name) const {
    return reinterpret_cast<Function*>(address(name));
  }

 private:
  void* handle_;
};

}  // namespace sluice
