// The user's files as text: what must be known to edit them and to compile the copies elsewhere.
//   #include "grid.h"       the copy must include the edited grid.h, never the original
//   sum += AT(u, i, j);     an edit inside AT replaces this invocation by its tokens
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

namespace looplift::ir {

/// An outermost invocation of a macro.
struct Expansion {
  unsigned end = 0; ///< Offset just past the invocation.
  std::vector<std::string> tokens;
  /// Whether the tokens, written in place of the invocation, mean the same to any compiler.
  bool faithful = true;
  /// The offsets of the arguments' tokens that it repeats, quotes or pastes.
  std::set<unsigned> fixed;
};

/// An #include that brings in another of the user's files.
struct Inclusion {
  unsigned begin = 0; ///< Offset of what names the file: "grid.h", <grid.h> or a macro.
  unsigned end = 0;
  unsigned includer = 0;
  unsigned included = 0;
  std::string name; ///< The value of __FILE__ in the included file.
};

struct UserFile {
  std::string path; ///< Absolute, with no links.
  std::string bytes;
  std::map<unsigned, Expansion> expansions; ///< By the offset of the macro's name.
  /// The number of the line that begins at an offset, where a `#line` may have changed it.
  std::map<unsigned, unsigned> lineNumbers;
  /// What a conditional skips in some unit: its first offset, by that of the line that follows it.
  std::map<unsigned, unsigned> skipped;
};

/// One source, with all that it includes.
struct UnitText {
  bool parsed = false;
  bool isCxx = false;
  unsigned mainFile = 0;
  std::string name; ///< The value of __FILE__ in the source.
  std::vector<Inclusion> inclusions;
  bool usesCounter = false;
  /// The user's macros that are defined before its first line, by -D or -include.
  std::set<std::string> givenMacros;
};

} // namespace looplift::ir
