// What a preprocessor took of the user's files and of the system's, read from its output under `-E
// -dD -dI`.
#pragma once

#include "driver/compiler/Snapshot.h"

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

struct Definition {
  std::string place;
  std::string text;

  /// One line may yield two texts, since the compilers spell their limits differently.
  bool operator==(const Definition &other) const {
    return place == other.place || text == other.text;
  }
};

struct Preprocessed {
  /// The stretches that yielded code, a pragma that bears on it, a definition or an include.
  std::set<Stretch> live;
  /// The files of the snapshot that are a library's: under -isystem, or behind one with no suffix.
  std::set<std::size_t> libraries;
  /// The macros that were defined as an integer before the source began.
  std::map<std::string, long long> predefinedNumbers;
  /// The macros, constants and type names that are defined in plain terms, without a
  /// reserved name and so without a compiler's extension. Those of Clang's own headers are left
  /// out.
  std::map<std::string, Definition> plainDefinitions;
  /// Name and body.
  std::vector<std::pair<std::string, std::string>> macros;
};

/// The files of a snapshot, cut into stretches.
class UserText {
public:
  explicit UserText(const Snapshot &snapshot);

  /// False if there is no conditional, no reserved name and no header but the standard's.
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
    /// It has a reserved name, or includes a header that may be a library's.
    bool isExposed = false;

    void scan(std::string_view text);
    [[nodiscard]] unsigned startOf(unsigned line) const;
  };

  [[nodiscard]] std::optional<std::size_t> find(const std::string &name) const;

  Path directory;
  bool hasExposingFlag;
  std::vector<File> files;
  std::map<Path, std::size_t> indices;
};

} // namespace looplift::driver
