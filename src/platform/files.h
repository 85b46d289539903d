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

// The message names the file and the cause, such as "permission denied".
class FileError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// An open file, which others may move or remove meanwhile. Its calls throw FileError.
class File {
 public:
  // `append` and `temporary` create a missing file and its folders. A temporary file serves an atomic
  // write: only its owner may read it, and it is never a link.
  enum class Mode { read, append, temporary };

  File(std::filesystem::path path, Mode mode);
  ~File();
  File(const File&) = delete;
  File& operator=(const File&) = delete;

  // The lock is advisory, and holds between processes too. It ends when the file is closed or its
  // process dies. A file system without locks grants every request.
  void lock() const { take_lock(true); }
  bool try_lock() const { return take_lock(false); }

  // Whether the path still leads to this file.
  bool is_in_place() const;
  std::uint64_t size() const;
  std::string read(std::size_t limit) const;  // At most `limit` bytes.
  void write(std::string_view bytes) const;

  // Writes `content` to this temporary file, and renames it to `target`, keeping the target's owner and
  // permissions.
  void replace(const std::filesystem::path& target, std::string_view content) const;

 private:
  bool take_lock(bool wait) const;  // False only if another holds the lock.

  std::filesystem::path path_;
  int descriptor_ = -1;
};

// Nothing if the file cannot be read.
std::optional<std::string> read_file(const std::filesystem::path& path);

// Stores a file atomically: even after a power cut, it holds either the old content or the new. A link is
// followed, and stays a link. Only its owner may read a new file. Throws FileError.
void store_file(const std::filesystem::path& path, std::string_view content);

// Like store_file(), for content that depends on the old content. No other writer can come in between.
void update_file(const std::filesystem::path& path, const std::function<std::string()>& make_content);

// A file's stamp changes when the file is written. MinGW's last_write_time would miss a write within the same
// second.
using FileStamp = std::array<std::int64_t, 3>;
FileStamp stamp_of(const std::filesystem::path& path);

// Whether the path exists, but this user may not both read and write it.
bool is_denied(const std::filesystem::path& path);

}  // namespace sluice
