// A unit together with the state of all the files that it reads. Two equal snapshots compile to
// the same code, and one that is still current can be compiled again to the same meaning.
#pragma once

#include "driver/compiler/Unit.h"

#include <map>
#include <optional>
#include <string>

namespace looplift::driver {

struct Snapshot {
  Unit unit;
  /// The digest of the source and of each header outside the compiler's own folders, by the path
  /// that the compiler gave.
  std::map<std::string, std::string> files;
  /// The same for the headers within those folders.
  std::map<std::string, std::string> systemFiles;
  /// Stands for what no file shows, such as `__TIME__`: the digest of the object that it compiled
  /// to, or else the moment, if the source asks for it. It is no part of `fields`.
  std::string occasion;

  /// Asks the compilers, side by side. Throws Failure with the messages of one that fails.
  static std::vector<Snapshot> take(const std::vector<Unit> &units);

  /// A file that is no longer as it was.
  [[nodiscard]] std::optional<std::string> changedFile() const;
  /// Throws Failure if there is one: what was just made from the files must not be kept.
  void requireCurrent() const;

  [[nodiscard]] Fields fields() const;
  static Snapshot from(const Fields &fields);
  /// For the cache: stands for the snapshot and the compiler.
  [[nodiscard]] std::string digest() const;
};

} // namespace looplift::driver
