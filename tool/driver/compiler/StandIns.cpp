#include "driver/compiler/StandIns.h"

#include "driver/cache/Fields.h"
#include "driver/system/Installation.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <cstdlib>
#include <set>

namespace looplift::driver {
namespace {

namespace fs = std::filesystem;

/// Holds the folder of the links, and the options that they stand for.
constexpr const char *handOver = "LOOPLIFT_STAND_INS";

Words searchPath() {
  const char *path = std::getenv("PATH");
  const auto folders = llvm::split(path != nullptr ? path : "/usr/bin:/bin", ':');
  return {folders.begin(), folders.end()};
}

void setSearchPath(const Words &folders) { setenv("PATH", llvm::join(folders, ":").c_str(), 1); }

/// Only those that exist, so that a script that looks for a compiler finds what it did before.
std::set<Path> compilersOn(const Words &folders) {
  const llvm::Regex compiler(
      R"(^(g?cc|[cg]\+\+|clang(\+\+)?|gfortran|mpi(cc|CC|cxx|c\+\+|fort|f77|f90))(-[0-9]+)?$)");
  std::set<Path> names;
  for (const std::string &folder : folders) {
    std::error_code unreadable;
    for (const fs::directory_entry &entry : fs::directory_iterator(folder, unreadable))
      if (const Path name = entry.path().filename(); compiler.match(name.native()))
        names.insert(name);
  }
  return names;
}

} // namespace

bool runsCompilers(const Path &program) {
  return llvm::is_contained({"make", "gmake", "sh", "bash"}, program.filename().string());
}

int runWithStandIns(const Settings &settings) {
  const TemporaryFolder links;
  Words folders = searchPath();
  for (const Path &name : compilersOn(folders))
    fs::create_symlink(installation::executable(), links.path() / name);
  folders.insert(folders.begin(), links.path());
  setSearchPath(folders);
  Fields fields;
  fields.add("folder", links.path().string()).addAll("option", settings.givenOptions);
  setenv(handOver, fields.text().c_str(), 1);
  return run({settings.operands});
}

Words argumentsOf(const Words &commandLine) {
  Words arguments(commandLine.begin() + 1, commandLine.end());
  const char *text = std::getenv(handOver);
  if (text == nullptr)
    return arguments;
  const Fields fields = Fields::parse(text);
  const std::string links = fields.one("folder");
  Words folders = searchPath();
  std::erase(folders, links);
  setSearchPath(folders);
  const Path name = Path(commandLine.front()).filename();
  if (!fs::is_symlink(links / name))
    return arguments;
  Words build{"build"};
  llvm::append_range(build, fields.all("option"));
  build.push_back(name);
  llvm::append_range(build, arguments);
  return build;
}

} // namespace looplift::driver
