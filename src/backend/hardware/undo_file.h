#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "backend/hardware/gpu_driver.h"
#include "base/log.h"
#include "platform/files.h"

namespace sluice {

// A knob's key in the settings, and in the file.
const char* key_of(Knob knob);

// What one GPU's knobs were before sluice set them. It is on disk, for the start after a crash, since a
// GPU's settings outlive the process. Its lock makes one process at a time the GPU's master.
class UndoFile {
 public:
  UndoFile(const std::string& pci_address, Log log);

  // The addresses of the GPUs that have one.
  static std::vector<std::string> list();

  bool exists() const;
  // False if another process has it. Otherwise `notes` are then those that a dead one has left.
  bool take();
  void release_if_empty();

  const std::map<Knob, OldValues>& notes() const { return notes_; }
  void add(Knob knob, OldValues old);
  void remove(Knob knob);

 private:
  void load();
  void save();
  void warn_once(const std::string& reason);

  std::filesystem::path path_;  // Empty where there is no folder for it.
  Log log_;
  std::optional<File> lock_;
  bool is_taken_ = false;
  bool has_warned_ = false;
  std::map<Knob, OldValues> notes_;
};

}  // namespace sluice
