#include "driver/commands/OutputFolder.h"

#include "driver/cache/Fields.h"
#include "driver/system/Messages.h"
#include "ir/Paths.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace looplift::driver {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view manifestFile = ".looplift-files";

/// Paths and digests.
using Manifest = std::set<std::pair<std::string, std::string>>;

Manifest readManifest(const Path &folder) {
  const Fields fields = Fields::parse(tryReadFile(folder / manifestFile).value_or(""));
  Manifest manifest;
  for (const auto &[path, digest] : llvm::zip(fields.all("path"), fields.all("digest")))
    if (ir::isInside(folder / path, folder))
      manifest.emplace(path, digest);
  return manifest;
}

void writeManifest(const Path &folder, const Manifest &manifest) {
  Fields fields;
  for (const auto &[path, digest] : manifest)
    fields.add("path", path).add("digest", digest);
  writeFile(folder / manifestFile, fields.text());
}

bool isAsWritten(const Path &folder, const std::string &path, const Manifest &manifest) {
  const auto text = tryReadFile(folder / path);
  return text && manifest.contains({path, digestOf(*text)});
}

void update(const Path &folder, const Path &staged, const Tree &tree) {
  const Manifest before = readManifest(folder);
  const Manifest after = readManifest(staged);
  for (const auto &[path, text] : tree)
    if (fs::exists(folder / path) && !isAsWritten(folder, path, before))
      throw Failure("'{}' would be lost: it is not as looplift wrote it; remove it, or choose "
                    "another folder",
                    (folder / path).string());
  Manifest both = before;
  both.insert(after.begin(), after.end());
  writeManifest(folder, both);
  fs::remove(folder / projectFile);
  for (const auto &[path, digest] : before)
    if (!tree.contains(path) && isAsWritten(folder, path, before))
      fs::remove(folder / path);
  for (const auto &[path, text] : tree) {
    fs::create_directories((folder / path).parent_path());
    // A file that stays the same keeps its time, and is not compiled again.
    if (path != projectFile && !isAsWritten(folder, path, after))
      fs::rename(staged / path, folder / path);
  }
  fs::rename(staged / projectFile, folder / projectFile);
  fs::rename(staged / manifestFile, folder / manifestFile);
}

} // namespace

void writeOutputFolder(const Path &folder, const Tree &tree) {
  Path target = fs::weakly_canonical(fs::absolute(folder));
  if (!target.has_filename())
    target = target.parent_path();
  const bool existed = fs::exists(target);
  if (existed && !fs::is_directory(target))
    throw Failure("'{}' is not a folder", folder.string());
  Path nearest = target;
  while (!fs::exists(nearest))
    nearest = nearest.parent_path();

  TemporaryFolder scratch(nearest);
  const Path staged = scratch.fresh("staged");
  Manifest manifest;
  for (const auto &[path, text] : tree) {
    writeFile(staged / path, text);
    manifest.emplace(path, digestOf(text));
  }
  writeManifest(staged, manifest);
  if (existed) {
    update(folder, staged, tree);
  } else {
    fs::create_directories(target.parent_path());
    fs::rename(staged, target);
  }
}

} // namespace looplift::driver
