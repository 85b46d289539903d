#include "backend/hardware/undo_file.h"

#include <algorithm>
#include <array>
#include <utility>

#include "backend/hardware/sysfs.h"
#include "base/clock.h"
#include "base/json.h"
#include "platform/folders.h"
#include "platform/machine.h"

namespace sluice {
namespace {

constexpr std::array knob_keys{"power_limit",  "fan",         "manual_clocks", "core_clock",
                               "memory_clock", "core_offset", "memory_offset"};

std::filesystem::path cached_undo_folder() {
  const auto cache = cache_folder();
  return cache ? *cache / "cards" : gpu_state_folder() / "cards";
}

std::string boot_id() {
  return read_trimmed(system_path("/proc/sys/kernel/random/boot_id"));
}

// A reboot resets the GPUs, and other tools may have set them since. Windows has no boot ID.
bool is_from_this_boot(const std::filesystem::path& path, std::optional<std::string_view> noted_id) {
  if (noted_id && !noted_id->empty()) return noted_id == boot_id();
  std::error_code absent;
  const auto written = std::filesystem::last_write_time(path, absent);
  return !absent && std::filesystem::file_time_type::clock::now() - written < Seconds{seconds_since_boot()};
}

// Windows allows no colon in a file's name.
std::string replace_character(std::string text, char from, char to) {
  std::ranges::replace(text, from, to);
  return text;
}

}  // namespace

const char* key_of(Knob knob) {
  return knob_keys.at(static_cast<std::size_t>(knob));
}

UndoFile::UndoFile(const std::string& pci_address, Log log)
    : path_(gpu_state_folder() / (replace_character(pci_address, ':', '-') + ".json")),
      cached_path_(cached_undo_folder() / path_.filename()),
      log_(std::move(log)) {}

std::set<std::string> UndoFile::list() {
  std::set<std::string> addresses;
  for (const std::filesystem::path& folder : {gpu_state_folder(), cached_undo_folder()}) {
    for (const std::filesystem::path& path : list_folder(folder)) {
      if (path.extension() == ".json") addresses.insert(replace_character(path.stem().string(), '-', ':'));
    }
  }
  return addresses;
}

bool UndoFile::exists() const {
  return path_exists(path_) || path_exists(cached_path_);
}

bool UndoFile::lock() try {
  // A miner of version 0.2.0 may still be running.
  if (path_exists(cached_path_) && !File(cached_path_.string() + ".lock", File::Mode::append).try_lock())
    return false;
  return lock_.emplace(path_.string() + ".lock", File::Mode::temporary).try_lock();
} catch (const FileError& error) {
  error_ = error.what();
  return true;
}

bool UndoFile::take() {
  if (is_taken_) return true;
  if (!lock()) return false;
  is_taken_ = true;
  load(cached_path_);
  load(path_);
  if (!is_damaged_) save();
  return true;
}

void UndoFile::release_if_empty() {
  if (!notes_.empty()) return;
  lock_.reset();
  is_taken_ = false;
}

void UndoFile::add(Knob knob, OldValues old) {
  notes_[knob] = std::move(old);
  save();
}

void UndoFile::remove(Knob knob) {
  if (notes_.erase(knob) != 0) save();
}

void UndoFile::load(const std::filesystem::path& path) {
  const auto text = read_file(path);
  if (!text) return;
  Json file;
  try {
    file = Json::parse(*text);
  } catch (const JsonError&) {
    // Its age still tells whether it matters.
  }
  if (!is_from_this_boot(path, file["boot"].string())) return;
  is_damaged_ |= !file["boot"].string();
  for (std::size_t knob = 0; knob < knob_keys.size(); ++knob) {
    const Json& note = file[knob_keys[knob]];
    if (!note.is_array()) continue;
    OldValues old;
    for (const Json& item : note.items()) old.push_back(std::llround(item.number().value_or(0)));
    notes_.emplace(static_cast<Knob>(knob), std::move(old));
  }
}

void UndoFile::save() try {
  is_damaged_ = false;
  Json file = Json::object({{"boot", boot_id()}});
  for (const auto& [knob, old] : notes_) file.add(key_of(knob), Json::array({old.begin(), old.end()}));
  std::error_code absent;
  if (notes_.empty()) std::filesystem::remove(path_, absent);
  if (!notes_.empty()) store_file(path_, file.text() + '\n');
  std::filesystem::remove(cached_path_, absent);
} catch (const FileError& error) {
  error_ = error.what();
}

void UndoFile::save_if_deleted() {
  if (notes_.empty() || !lock_ || (lock_->is_in_place() && path_exists(path_))) return;
  if (lock_->is_in_place() || lock()) save();
}

void UndoFile::warn_if_unsaved() {
  if (error_.empty() || std::exchange(has_warned_, true)) return;
  log_.warning("the GPU's old settings cannot be saved, so a crash would leave the new ones in place: {}",
               error_);
}

}  // namespace sluice
