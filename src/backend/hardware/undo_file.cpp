#include "backend/hardware/undo_file.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/json.h"
#include "platform/folders.h"

namespace sluice {
namespace {

constexpr std::array knob_keys{"power_limit",  "fan",         "manual_clocks", "core_clock",
                               "memory_clock", "core_offset", "memory_offset"};

std::filesystem::path undo_folder() {
  const auto cache = cache_folder();
  return cache ? *cache / "cards" : "";
}

// A reboot resets the GPUs, and other tools may have set them since. Windows has no such name.
std::string this_boot() {
  return word_in(system_path("/proc/sys/kernel/random/boot_id"));
}

// Windows allows no colon in a file's name.
std::string exchanged(std::string text, char from, char to) {
  std::ranges::replace(text, from, to);
  return text;
}

}  // namespace

const char* key_of(Knob knob) {
  return knob_keys.at(static_cast<std::size_t>(knob));
}

UndoFile::UndoFile(const std::string& pci_address, Log log) : path_(undo_folder()), log_(std::move(log)) {
  if (!path_.empty()) path_ /= exchanged(pci_address, ':', '-') + ".json";
}

std::vector<std::string> UndoFile::list() {
  std::vector<std::string> addresses;
  for (const std::filesystem::path& path : list_folder(undo_folder())) {
    if (path.extension() == ".json") addresses.push_back(exchanged(path.stem().string(), '-', ':'));
  }
  return addresses;
}

bool UndoFile::exists() const {
  return is_there(path_);
}

bool UndoFile::take() {
  if (is_taken_) return true;
  try {
    if (path_.empty()) throw FileError("there is no home folder");
    if (!lock_.emplace(path_.string() + ".lock", File::Mode::append).try_lock()) return false;
  } catch (const FileError& error) {
    warn_once(error.what());
  }
  is_taken_ = true;
  load();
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

void UndoFile::load() {
  const auto text = read_file(path_);
  if (!text) return;
  try {
    const Json file = Json::parse(*text);
    for (std::size_t knob = 0; knob < knob_keys.size() && file["boot"].string() == this_boot(); ++knob) {
      const Json& note = file[knob_keys[knob]];
      if (!note.is_array()) continue;
      OldValues& old = notes_[static_cast<Knob>(knob)];
      for (const Json& item : note.items()) old.push_back(std::llround(item.number().value_or(0)));
    }
  } catch (const JsonError& error) {
    log_.warning("{} is damaged, so the card cannot be restored from it: {}", path_.string(), error.what());
  }
  if (notes_.empty()) save();
}

void UndoFile::save() {
  if (path_.empty()) return;
  Json file = Json::object({{"boot", this_boot()}});
  for (const auto& [knob, old] : notes_) file.add(key_of(knob), Json::array({old.begin(), old.end()}));
  try {
    std::error_code absent;
    if (notes_.empty()) std::filesystem::remove(path_, absent);
    if (!notes_.empty()) store_file(path_, file.text() + '\n');
  } catch (const FileError& error) {
    warn_once(error.what());
  }
}

// A power limit matters more than its undoing after a crash, so the GPU is set all the same.
void UndoFile::warn_once(const std::string& reason) {
  if (std::exchange(has_warned_, true)) return;
  log_.warning("its old settings cannot be kept on disk, so a crash would leave it as set: {}", reason);
}

}  // namespace sluice
