// The two kinds of edit to the user's text.
#pragma once

#include "ir/Source.h"

#include <map>
#include <string>
#include <vector>

namespace looplift::codegen {

struct Wrap {
  ir::Span span;
  std::string before;
  std::string after;
  /// They are statements, one to a line, as Layout.h takes them.
  bool ownLines = false;
  /// If there are such statements, the text stands twice: unedited before them, and edited after.
  std::string between;

  [[nodiscard]] bool isMacro() const { return after == ")"; }
};

/// Bytes that give way to others, outside every macro's invocation.
struct Replacement {
  unsigned begin = 0;
  unsigned end = 0;
  std::string text;
};

/// A declaration that stands a second time, just after the first, under another name.
struct Repeat {
  ir::Span span;
  Replacement name;
};

/// All that changes in one file.
struct FileEdits {
  /// Of those with one span, the earlier goes outside.
  std::vector<Wrap> wraps;
  std::vector<Replacement> replacements;
  std::vector<Repeat> repeats;
  /// What is joined to the token at each place: in the text itself, and where it stands again.
  std::map<ir::Anchor, std::string> prefixes;
  std::map<ir::Anchor, std::string> prefixesInCopies;

  [[nodiscard]] bool empty() const { return wraps.empty() && repeats.empty() && prefixes.empty(); }
};

} // namespace looplift::codegen
