// The user's choices that bear on planning.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

namespace looplift::plan {

enum class Arithmetic : std::uint8_t { Exact, Default, Fast };

/// FILE[:LINE]. The file matches by its last path components.
struct Place {
  std::string file;
  unsigned line = 0; ///< 0: the whole file.
};

struct Options {
  Arithmetic arithmetic = Arithmetic::Default;
  std::vector<Place> skip;
  std::vector<Place> only;
  /// Optimisations that --disable=NAME turned off.
  std::set<std::string> disabled;
  /// False under -fno-strict-aliasing.
  bool strictAliasing = true;

  [[nodiscard]] bool guardsEverywhere() const { return disabled.contains("guard-elision"); }
};

} // namespace looplift::plan
