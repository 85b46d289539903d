#include "platform/crash_note.h"

#include <array>
#include <utility>

#include "platform/native.h"

namespace sluice {
namespace {

// The handler of a crash gets no argument, and may take no lock.
// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables)
std::array<std::atomic<const std::filesystem::path*>, 64> crash_notes{};

}  // namespace

CrashNote::CrashNote(std::filesystem::path path) : path_(std::move(path)) {
  native::watch_for_crashes();
  for (auto& slot : crash_notes) {
    if (const std::filesystem::path* vacant = nullptr; !slot.compare_exchange_strong(vacant, &path_))
      continue;
    slot_ = &slot;
    return;
  }
}

CrashNote::~CrashNote() {
  if (slot_) *slot_ = nullptr;
}

void CrashNote::leave_all() {
  for (const auto& slot : crash_notes) {
    if (const std::filesystem::path* const path = slot) native::create_while_crashing(*path);
  }
}

}  // namespace sluice
