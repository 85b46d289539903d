#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace sluice {

// Its message names the file and the cause, such as "permission denied".
class FileError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// An open file, which others may move or remove meanwhile. Its calls throw FileError.
class File {
 public:
  // The last two make a missing file and its folders. A draft is for its owner alone, and is never a link.
  enum class Mode { read, append, draft };

  File(std::filesystem::path path, Mode mode);
  ~File();
  File(const File&) = delete;
  File& operator=(const File&) = delete;

  // The lock keeps out only those who ask for it, in any process. It ends when the file is closed or its
  // process dies. A file system without locks grants every request.
  void lock() const { take_lock(true); }
  bool try_lock() const { return take_lock(false); }

  // Whether its path still leads to it.
  bool is_in_place() const;
  std::uint64_t size() const;
  std::string read(std::size_t limit) const;  // Up to so many bytes.
  void write(std::string_view bytes) const;

  // Takes the place of `target` with this content, and with the target's owner and permissions.
  void replace(const std::filesystem::path& target, std::string_view content) const;

 private:
  bool take_lock(bool wait) const;  // False only if another holds the lock.

  std::filesystem::path path_;
  int descriptor_ = -1;
};

// Nothing if the file cannot be read.
std::optional<std::string> read_file(const std::filesystem::path& path);

// The one way to store a file. Whatever happens, a power cut included, the file is whole: the old or the new.
// A link is followed and stays. A new file is for its owner alone. Throws FileError.
void store_file(const std::filesystem::path& path, std::string_view content);

// The same, for content that depends on what the file holds: no other writer comes between.
void update_file(const std::filesystem::path& path, const std::function<std::string()>& make_content);

// It changes when the file is written. MinGW's last_write_time would miss a write within the same second.
using FileStamp = std::array<std::int64_t, 3>;
FileStamp stamp_of(const std::filesystem::path& path);

// Whether it exists, but this user may not both read and write it.
bool is_denied(const std::filesystem::path& path);

}  // namespace sluice
