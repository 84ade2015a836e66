// Inserts text into one of the user's files, and keeps every other byte and every line's number.
//   x = AT(u) + 1;     with an insertion inside AT, becomes     x = LOOPLIFT_READ(u [ i ]) + 1;
// Statements get lines of their own, and a line that grows too long is broken, wherever a `#line`
// can follow: see UserLines.h. Wraps must nest as the expressions and statements that they surround
// do.
#pragma once

#include "codegen/edits/Wrap.h"
#include "ir/HostText.h"

#include <string>
#include <vector>

namespace looplift::codegen {

/// Of wraps with one span, the earlier goes outside. `prologue` follows any byte-order mark.
std::string edit(const ir::UserFile &file, const std::vector<Wrap> &wraps,
                 const std::vector<Replacement> &replacements, const std::string &prologue);

} // namespace looplift::codegen
