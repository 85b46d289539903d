#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "backend/hardware/gpu_driver.h"
#include "base/log.h"
#include "platform/files.h"

namespace sluice {

// A knob's key in the settings, and in the file.
const char* key_of(Knob knob);

// Notes of what one GPU's knobs were before sluice set them. They are kept on disk for the start after a
// crash, since a GPU's settings outlive the process. The file's lock lets only one process of the machine
// control the GPU.
class UndoFile {
 public:
  UndoFile(const std::string& pci_address, Log log);

  // The addresses of the GPUs that have one.
  static std::set<std::string> list();

  bool exists() const;
  // Locks the file and loads the notes that a dead process has left. False if another process holds the lock.
  bool take();
  void release_if_empty();

  // A dead process has set something, but its file does not say what. This holds until `save`.
  bool is_damaged() const { return is_damaged_; }
  const std::map<Knob, OldValues>& notes() const { return notes_; }
  void add(Knob knob, OldValues old);
  void remove(Knob knob);
  void save();
  void save_if_deleted();

  // A power limit matters more than its undoing after a crash, so a failure to save is only a warning.
  void warn_if_unsaved();

 private:
  bool lock();
  void load(const std::filesystem::path& path);

  std::filesystem::path path_;
  std::filesystem::path cached_path_;  // Where version 0.2.0 kept the file.
  Log log_;
  std::optional<File> lock_;
  bool is_taken_ = false;
  bool is_damaged_ = false;
  std::string error_;
  bool has_warned_ = false;
  std::map<Knob, OldValues> notes_;
};

}  // namespace sluice
