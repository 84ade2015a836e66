#include "support/files.h"

#include <array>
#include <cerrno>
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace looplift {
namespace {

/// A valid program may have arrays named `open` and `close`, so the calls go by number.
template <class... Arguments> long uninterrupted(long call, Arguments... arguments) {
  while (true)
    if (const long result = syscall(call, arguments...); result >= 0 || errno != EINTR)
      return result;
}

int openFile(const char *path, int flags) {
  return static_cast<int>(uninterrupted(SYS_openat, AT_FDCWD, path, flags | O_CLOEXEC, 0666));
}

bool closeFile(int file) { return syscall(SYS_close, file) == 0 || errno == EINTR; }

} // namespace

bool fileExists(const char *path) {
  return uninterrupted(SYS_faccessat, AT_FDCWD, path, F_OK) == 0;
}

std::optional<std::string> readFile(const char *path) {
  const int file = openFile(path, O_RDONLY);
  if (file < 0)
    return std::nullopt;
  std::string text;
  std::array<char, 4096> part;
  ssize_t count = 0;
  while ((count = uninterrupted(SYS_read, file, part.data(), part.size())) > 0)
    text.append(part.data(), count);
  closeFile(file);
  return count == 0 ? std::optional(std::move(text)) : std::nullopt;
}

bool writeFile(const char *path, std::string_view text) {
  const int file = openFile(path, O_WRONLY | O_CREAT | O_TRUNC);
  if (file < 0)
    return false;
  const bool written = writeAll(file, text);
  return closeFile(file) && written;
}

bool writeAll(int file, std::string_view text) {
  while (!text.empty()) {
    const ssize_t count = uninterrupted(SYS_write, file, text.data(), text.size());
    if (count < 0)
      return false;
    text.remove_prefix(count);
  }
  return true;
}

} // namespace looplift
