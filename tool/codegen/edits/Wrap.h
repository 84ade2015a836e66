// The two kinds of edit to the user's text.
#pragma once

#include "ir/Source.h"

#include <string>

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

} // namespace looplift::codegen
