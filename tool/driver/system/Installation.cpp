#include "driver/system/Installation.h"

#include <fmt/format.h>

namespace looplift::driver::installation {
namespace {

Path prefix() { return executable().parent_path().parent_path(); }

} // namespace

std::string_view version() { return LOOPLIFT_VERSION; }

const Path &executable() {
  static const Path path = std::filesystem::read_symlink("/proc/self/exe");
  return path;
}

Path runtimeSources() { return prefix() / "share/looplift/runtime"; }

Path runtimeLibrary(std::string_view backEnd) {
  return prefix() / "lib" / fmt::format("liblooplift_{}.a", backEnd);
}

std::string cudaVersion() {
  const std::string line = readFile(runtimeLibrary("cuda").replace_extension(".version"));
  return line.substr(0, line.find('\n'));
}

Path shims() { return prefix() / "share/looplift/shims"; }

Path clang() { return LOOPLIFT_CLANG; }

Path clangHeaders() { return LOOPLIFT_CLANG_HEADERS; }

} // namespace looplift::driver::installation
