#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace sluice {

struct HttpSettings {
  bool enabled = false;
  std::optional<std::string> host = "127.0.0.1";
  std::uint16_t port = 0;  // Zero: one that the system picks.
  std::optional<std::string> access_token;
  bool restricted = true;  // Read-only.
  std::optional<std::string> id;
  std::optional<std::string> worker_id;

  bool allows_control() const { return !restricted && access_token; }
  bool operator==(const HttpSettings&) const = default;
};

struct LogSettings {
  bool verbose = false;
  bool colours = true;
  bool syslog = false;
  std::optional<std::string> file;
  std::uint32_t file_mebibytes = 10;

  bool operator==(const LogSettings&) const = default;
};

}  // namespace sluice
