#include "driver/system/Files.h"

#include "driver/system/Messages.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/BLAKE3.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/raw_ostream.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <random>

namespace looplift::driver {

namespace fs = std::filesystem;

std::optional<std::string> tryReadFile(const Path &path) {
  auto buffer = llvm::MemoryBuffer::getFile(path.string());
  if (!buffer)
    return std::nullopt;
  return (*buffer)->getBuffer().str();
}

std::string readFile(const Path &path) {
  auto buffer = llvm::MemoryBuffer::getFile(path.string());
  if (!buffer)
    throw Failure("cannot read '{}': {}", path.string(), buffer.getError().message());
  return (*buffer)->getBuffer().str();
}

void writeFile(const Path &path, std::string_view bytes, Access access) {
  namespace sys = llvm::sys::fs;
  std::error_code error;
  fs::create_directories(path.parent_path(), error);
  const std::string temporary = fmt::format("{}.{:x}", path.string(), std::random_device()());
  int descriptor = -1;
  error = sys::openFileForWrite(temporary, descriptor, sys::CD_CreateNew, sys::OF_None,
                                access == Access::Owner ? sys::owner_read | sys::owner_write
                                                        : sys::all_read | sys::all_write);
  if (!error) {
    const llvm::FileRemover remover(temporary);
    llvm::raw_fd_ostream out(descriptor, /*shouldClose=*/true);
    out << bytes;
    out.close();
    error = out.has_error() ? out.error() : sys::rename(temporary, path.string());
    out.clear_error();
  }
  if (error)
    throw Failure("cannot write '{}': {}", path.string(), error.message());
}

std::string digestOf(std::string_view bytes) {
  return llvm::toHex(llvm::BLAKE3::hash<16>(llvm::arrayRefFromStringRef(bytes)), true);
}

std::string stampOf(const Path &path) {
  llvm::sys::fs::file_status status;
  if (llvm::sys::fs::status(path.string(), status))
    return {};
  return fmt::format("{} {} {}", path.string(), status.getSize(),
                     status.getLastModificationTime().time_since_epoch().count());
}

TemporaryFolder::TemporaryFolder() : TemporaryFolder(fs::temp_directory_path()) {}

TemporaryFolder::TemporaryFolder(const Path &parent) {
  std::string pattern = fs::absolute(parent / "looplift-XXXXXX");
  if (mkdtemp(pattern.data()) == nullptr)
    throw Failure("cannot make a folder in '{}': {}", parent.string(), std::strerror(errno));
  folder = pattern;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(folder, ignored);
}

Path TemporaryFolder::fresh(const std::string &name) {
  return folder / fmt::format("{}-{}", given++, name);
}

} // namespace looplift::driver
