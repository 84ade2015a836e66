// Loads in front of an innermost loop what it would load again in each iteration.
//   for j { d = x(first(c) + i) - x(first(k == 0 ? c : near(k)) + j); ... }
//   if (it has iterations) { own = x(first(c) + i); other = first(k == 0 ? c : near(k)); for j ...
//   }
// nvcc leaves such loads where they are once the loop has a branch or a call.
#pragma once

#include "ir/site/Nest.h"

#include <span>

namespace looplift::transform {

/// The assignments at the start of a serial For, which run if it has iterations at all.
std::span<const ir::Stmt> openingOf(const ir::Stmt &loop);

void hoistInvariants(ir::Body &body);

} // namespace looplift::transform
