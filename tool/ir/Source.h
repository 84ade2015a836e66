// Places in the user's source: for people (Location) and for edits (Anchor).
#pragma once

#include <compare>
#include <string>

namespace looplift::ir {

/// What a remark points at. Inside a macro, the place where the macro is used.
struct Location {
  std::string file; ///< As the compiler was given it.
  unsigned line = 0;
  unsigned column = 0;

  auto operator<=>(const Location &) const = default;
};

/// A point between two tokens, where text can be inserted.
struct Anchor {
  unsigned file = 0;   ///< Index of the user's file, the same in every unit that includes it.
  unsigned offset = 0; ///< In bytes. Inside a macro, the start of the outermost invocation.
  int token = -1;      ///< Inside a macro, how many tokens of its expansion come before the point.

  auto operator<=>(const Anchor &) const = default;
};

struct Span {
  Anchor begin;
  Anchor end;

  auto operator<=>(const Span &) const = default;
};

} // namespace looplift::ir
