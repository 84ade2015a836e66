// Inserts text into one of the user's files, and keeps every other byte and every line's number.
//   x = AT(u) + 1;     with an insertion inside AT, becomes     x = LOOPLIFT_READ(u [ i ]) + 1;
// Wraps must nest as the expressions and statements that they surround do.
#pragma once

#include "ir/HostText.h"
#include "ir/Source.h"

#include <string>
#include <vector>

namespace looplift::codegen {

struct Wrap {
  ir::Span span;
  std::string before;
  std::string after;
};

/// Bytes that give way to others, outside every macro's invocation.
struct Replacement {
  unsigned begin = 0;
  unsigned end = 0;
  std::string text;
};

/// The value of `__LINE__` at an offset.
unsigned lineAt(const ir::UserFile &file, unsigned offset);

/// Of wraps with one span, the earlier goes outside. `prologue` follows any byte-order mark.
std::string edit(const ir::UserFile &file, const std::vector<Wrap> &wraps,
                 std::vector<Replacement> replacements, const std::string &prologue);

} // namespace looplift::codegen
