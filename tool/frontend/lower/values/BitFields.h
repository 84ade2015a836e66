// Reads and writes a bit-field through the bytes that it lies in, and through no others.
//   struct { char kind; unsigned up : 2, bias : 9; } s;     s.bias is 9 bits of bytes 1 and 2
// Another thread may own the member beside it. Knows nothing of Clang.
#pragma once

#include "frontend/lower/values/Storage.h"

namespace looplift::frontend::lower {

/// The place is no Choice, and its bits lie within eight bytes.
ir::Expr loadBitField(Storage &storage, const Place &place, ir::Type type);
void storeBitField(Code &code, Storage &storage, const Place &place, ir::Expr value);

} // namespace looplift::frontend::lower
