// The user's files by the line, and their bytes as text.
//   /* 20 <byte B0>C */ u[i] = 0;   // no UTF-8, yet it must show, and keep JSON valid
// Bytes that are not UTF-8 are taken for Latin-1. A file that cannot be read has no lines.
#pragma once

#include "ir/Source.h"

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace looplift::report {

std::string toUtf8(std::string_view bytes);

/// UTF-8 with no control characters, which a terminal would obey. Tabs become spaces.
std::string printable(std::string_view bytes);

/// Of valid UTF-8.
std::size_t countCharacters(std::string_view text);

class SourceFiles {
public:
  /// From the normal form of a name in the findings to where that file is.
  explicit SourceFiles(std::map<std::filesystem::path, std::filesystem::path> paths)
      : paths(std::move(paths)) {}

  /// False for a header of the compiler or the system.
  [[nodiscard]] bool isUsers(const std::string &file) const;
  [[nodiscard]] std::filesystem::path pathOf(const std::string &file) const;
  /// Bytes, without the line ends.
  const std::vector<std::string> &linesOf(const std::string &file) const;

  struct SplitLine {
    std::string_view before;
    std::string_view from;
  };
  /// The line of `where`, cut at its column. Both parts are empty if there is no such line.
  SplitLine lineAt(const ir::Location &where) const;

private:
  std::map<std::filesystem::path, std::filesystem::path> paths;
  mutable std::map<std::string, std::vector<std::string>> read;
};

} // namespace looplift::report
