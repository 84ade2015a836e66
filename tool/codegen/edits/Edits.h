// Inserts text into one of the user's files, and keeps every other byte and every line's number.
//   x = AT(u) + 1;     with an insertion inside AT, becomes     x = LOOPLIFT_READ(u [ i ]) + 1;
// Statements get lines of their own, and a line that grows too long is broken, wherever a `#line`
// can follow: see UserLines.h. Wraps must nest as the expressions and statements that they surround
// do.
#pragma once

#include "codegen/edits/Wrap.h"
#include "ir/HostText.h"

#include <string>

namespace looplift::codegen {

/// `prologue` follows any byte-order mark.
std::string edit(const ir::UserFile &file, const FileEdits &edits, const std::string &prologue);

} // namespace looplift::codegen
