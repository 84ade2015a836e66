// The user's choices that bear on the translation.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

namespace looplift::ir {

enum class Arithmetic : std::uint8_t { Exact, Default, Fast };

/// FILE[:LINE]. The file matches by its last path components.
struct LineFilter {
  std::string file;
  unsigned line = 0; ///< 0: the whole file.
};

struct Options {
  Arithmetic arithmetic = Arithmetic::Default;
  std::vector<LineFilter> skip;
  std::vector<LineFilter> only;
  /// What --disable=NAME turned off.
  std::set<std::string, std::less<>> disabled;
  /// False under -fno-strict-aliasing.
  bool strictAliasing = true;

  [[nodiscard]] bool guardsEverywhere() const { return disabled.contains("guard-elision"); }
};

} // namespace looplift::ir
