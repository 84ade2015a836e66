// Tells a subscript that goes round the ends of its axis, whatever its spelling.
//   (i + n - 1) % n      i == 0 ? n - 1 : i - 1      (i - 1) & mask            all -1
// It tries the subscript on some numbers, so this is a guess. The launch tries it on all.
#pragma once

#include "ir/site/SiteIR.h"

namespace looplift::gpu {

std::optional<int> guessWrap(ir::Expr subscript, const ir::Axis &axis, const ir::SiteIR &site);

} // namespace looplift::gpu
