#include "platform/files.h"

#include <unistd.h>

#include <array>
#include <chrono>
#include <system_error>
#include <thread>
#include <utility>

#include "platform/native.h"

namespace sluice {
namespace {

namespace fs = std::filesystem;

// One of libuv's calls on a file, waited for.
class FileCall {
 public:
  template <class Function, class... Args>
  explicit FileCall(Function function, Args... args)
      : result_(function(nullptr, &request_, args..., nullptr)) {}
  ~FileCall() { uv_fs_req_cleanup(&request_); }
  FileCall(const FileCall&) = delete;
  FileCall& operator=(const FileCall&) = delete;

  int result() const { return result_; }
  const char* text() const { return static_cast<const char*>(request_.ptr); }
  const uv_stat_t& status() const { return request_.statbuf; }

  int checked(const char* action, const fs::path& path) const {
    if (result_ >= 0) return result_;
    throw FileError(std::string("cannot ") + action + ' ' + path.string() + ": " + uv_strerror(result_));
  }

 private:
  uv_fs_t request_{};
  int result_;
};

int open_flags(File::Mode mode) {
  if (mode == File::Mode::read) return UV_FS_O_RDONLY;
  return UV_FS_O_CREAT | UV_FS_O_RDWR | (mode == File::Mode::append ? UV_FS_O_APPEND : UV_FS_O_NOFOLLOW);
}

// Unlike fs::canonical, it also follows a link to a file that does not exist yet.
fs::path follow_links(fs::path path) {
  constexpr int most_links = 40;
  for (int links = 0; links < most_links; ++links) {
    const FileCall link(uv_fs_readlink, path.string().c_str());
    if (link.result() < 0) return path;
    path = path.parent_path() / link.text();
  }
  throw FileError("cannot write " + path.string() + ": its links form a circle");
}

// A new name lasts only once its folder is on the disk too. Not every system can be asked for that.
void flush_folder_of(const fs::path& path) {
  const std::string name = (path.parent_path() / ".").string();
  const int folder = FileCall(uv_fs_open, name.c_str(), UV_FS_O_RDONLY, 0).result();
  if (folder < 0) return;
  FileCall(uv_fs_fsync, folder).result();
  FileCall(uv_fs_close, folder).result();
}

}  // namespace

File::File(fs::path path, Mode mode) : path_(std::move(path)) {
  std::error_code error;
  if (mode != Mode::read && path_.has_parent_path()) fs::create_directories(path_.parent_path(), error);
  if (error)
    throw FileError("cannot make the folder " + path_.parent_path().string() + ": " + error.message());
  descriptor_ =
      FileCall(uv_fs_open, path_.string().c_str(), open_flags(mode), mode == Mode::temporary ? 0600 : 0644)
          .checked(mode == Mode::read ? "read" : "write", path_);
}

File::~File() {
  FileCall(uv_fs_close, descriptor_).result();
}

bool File::is_in_place() const {
  const FileCall open(uv_fs_fstat, descriptor_);
  const FileCall named(uv_fs_stat, path_.string().c_str());
  return open.result() == 0 && named.result() == 0 && open.status().st_dev == named.status().st_dev &&
         open.status().st_ino == named.status().st_ino;
}

std::uint64_t File::size() const {
  const FileCall call(uv_fs_fstat, descriptor_);
  call.checked("read", path_);
  return call.status().st_size;
}

std::string File::read(std::size_t limit) const {
  std::string content;
  for (std::array<char, 16 << 10> piece{}; content.size() < limit;) {
    const uv_buf_t buffer = uv_buf_init(piece.data(), piece.size());
    const int count = FileCall(uv_fs_read, descriptor_, &buffer, 1U, -1).checked("read", path_);
    if (count == 0) break;
    content.append(piece.data(), static_cast<std::size_t>(count));
  }
  return content.size() > limit ? content.substr(0, limit) : content;
}

void File::write(std::string_view bytes) const {
  native::write_all(descriptor_, bytes, path_);
}

void native::write_all(uv_file file, std::string_view bytes, const fs::path& name) {
  while (!bytes.empty()) {
    const uv_buf_t buffer = uv_buf_init(const_cast<char*>(bytes.data()), static_cast<unsigned>(bytes.size()));
    const int count = FileCall(uv_fs_write, file, &buffer, 1U, -1).checked("write", name);
    bytes.remove_prefix(static_cast<std::size_t>(count));
  }
}

void File::replace(const fs::path& target, std::string_view content) const {
  FileCall(uv_fs_ftruncate, descriptor_, 0).checked("write", target);
  native::write_all(descriptor_, content, target);
  if (const FileCall old(uv_fs_stat, target.string().c_str()); old.result() == 0) {
    FileCall(uv_fs_fchown, descriptor_, static_cast<uv_uid_t>(old.status().st_uid),
             static_cast<uv_gid_t>(old.status().st_gid))
        .result();
    FileCall(uv_fs_fchmod, descriptor_, static_cast<int>(old.status().st_mode & 0777)).result();
  }
  FileCall(uv_fs_fsync, descriptor_).checked("write", target);
  // Windows refuses while anyone has the target open, as a virus scanner may for a moment.
  for (int tries_left = 50;; --tries_left) {
    const FileCall rename(uv_fs_rename, path_.string().c_str(), target.string().c_str());
    if ((rename.result() != UV_EPERM && rename.result() != UV_EBUSY) || tries_left == 0) {
      rename.checked("replace", target);
      return flush_folder_of(target);
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

std::optional<std::string> read_file(const fs::path& path) try {
  return File(path, File::Mode::read).read(SIZE_MAX);
} catch (const FileError&) {
  return std::nullopt;
}

void store_file(const fs::path& path, std::string_view content) {
  update_file(path, [&] { return std::string(content); });
}

// The one temporary file is also the writers' lock. So what a killed writer leaves, the next one uses.
void update_file(const fs::path& path, const std::function<std::string()>& make_content) {
  const fs::path target = follow_links(path);
  const fs::path temporary_path = target.string() + ".draft";
  for (;;) {
    const File temporary(temporary_path, File::Mode::temporary);
    temporary.lock();
    if (!temporary.is_in_place()) continue;  // The writer before has made it the file.
    try {
      return temporary.replace(target, make_content());
    } catch (...) {
      std::error_code ignored;
      fs::remove(temporary_path, ignored);
      throw;
    }
  }
}

FileStamp stamp_of(const fs::path& path) {
  const FileCall call(uv_fs_stat, path.string().c_str());
  if (call.result() < 0) return {};
  const uv_stat_t& it = call.status();
  return {it.st_mtim.tv_sec, it.st_mtim.tv_nsec, static_cast<std::int64_t>(it.st_size)};
}

bool is_denied(const fs::path& path) {
  return FileCall(uv_fs_access, path.string().c_str(), R_OK | W_OK).result() == UV_EACCES;
}

}  // namespace sluice
