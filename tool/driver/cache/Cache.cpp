#include "driver/cache/Cache.h"

#include "driver/system/Installation.h"
#include "driver/system/Messages.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/CachePruning.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>

#include <unistd.h>

namespace looplift::driver::cache {
namespace {

namespace sys = llvm::sys;

std::optional<Path> openFolder() {
  llvm::SmallString<128> path(sys::Process::GetEnv("LOOPLIFT_CACHE").value_or(""));
  if (path.empty()) {
    if (!sys::path::cache_directory(path))
      return std::nullopt;
    sys::path::append(path, "looplift");
  }
  sys::fs::file_status status;
  if (sys::fs::make_absolute(path) || sys::fs::create_directories(path, true, sys::fs::owner_all) ||
      sys::fs::status(path, status) || !sys::fs::is_directory(status) ||
      status.getUser() != geteuid() ||
      (status.permissions() & (sys::fs::group_write | sys::fs::others_write)) != 0)
    return std::nullopt;
  return path.str().str();
}

/// llvm::pruneCache removes only files with this prefix.
std::string entryName(const Fields &key) {
  return "llvmcache-" + digestOf(stampOf(installation::executable()) + key.text());
}

} // namespace

const std::optional<Path> &folder() {
  static const std::optional<Path> opened = openFolder();
  return opened;
}

std::optional<std::string> find(const Fields &key) {
  const std::optional<Path> &home = folder();
  const auto entry = home ? tryReadFile(*home / entryName(key)) : std::nullopt;
  if (!entry)
    return std::nullopt;
  const auto [checksum, value] = llvm::StringRef(*entry).split('\n');
  if (checksum != digestOf(value))
    return std::nullopt;
  return value.str();
}

void store(const Fields &key, std::string_view value) {
  const std::optional<Path> &home = folder();
  if (!home)
    return;
  try {
    writeFile(*home / entryName(key), fmt::format("{}\n{}", digestOf(value), value), Access::Owner);
  } catch (const Failure &) {
    return;
  }
}

std::string findOrMake(const Fields &key, const std::function<std::string()> &make) {
  if (auto found = find(key))
    return std::move(*found);
  std::string made = make();
  store(key, made);
  return made;
}

void trim() {
  llvm::CachePruningPolicy policy;
  policy.Expiration = std::chrono::days(30);
  policy.MaxSizeBytes = std::uint64_t{1} << 30;
  if (const std::optional<Path> &home = folder())
    llvm::pruneCache(home->string(), policy);
}

} // namespace looplift::driver::cache
