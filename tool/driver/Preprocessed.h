// Which parts of the user's files a preprocessor took, read from its output under `-E -dD -dI`.
#pragma once

#include "driver/Snapshot.h"

#include <map>
#include <set>
#include <string>
#include <vector>

namespace looplift::driver {

/// The lines from one conditional directive to the next.
struct Stretch {
  std::size_t file = 0;
  unsigned firstLine = 1;

  auto operator<=>(const Stretch &) const = default;
};

struct Preprocessed {
  /// The stretches that yielded code, a definition or an include.
  std::set<Stretch> live;
  /// The macros that were defined as an integer before the source began.
  std::map<std::string, long long> predefinedNumbers;
  /// Name and body.
  std::vector<std::pair<std::string, std::string>> userMacros;
};

/// The files of a snapshot, cut into stretches.
class UserText {
public:
  explicit UserText(const Snapshot &snapshot);

  /// False if there is no conditional and no reserved name.
  [[nodiscard]] bool mayDependOnCompiler() const;
  [[nodiscard]] Preprocessed read(std::string_view output) const;
  [[nodiscard]] const std::string &nameOf(std::size_t file) const { return files[file].name; }
  /// The lines that are no directives, by number.
  [[nodiscard]] std::map<unsigned, std::string> codeOf(const Stretch &stretch) const;

private:
  struct File {
    std::string name;
    std::set<unsigned> firstLines{1};
    std::map<unsigned, std::string> code;
    /// It has a `#line`, so the numbers in the output are not its own.
    bool renumbered = false;
    bool hasReservedName = false;

    void scan(std::string_view text);
    [[nodiscard]] unsigned startOf(unsigned line) const;
  };

  [[nodiscard]] std::optional<std::size_t> find(const std::string &name) const;

  Path directory;
  std::vector<File> files;
  std::map<Path, std::size_t> indices;
};

} // namespace looplift::driver
