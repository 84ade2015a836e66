// Cuts a nest down to what it takes to reach some of its cells.
//   for i { t = f(x(i)); if (on(i)) y(list(i)) = t; }      for i { if (on(i)) visit y(list(i)) }
#pragma once

#include "analysis/Accesses.h"

namespace looplift::transform {

/// As removeDeadCode(), but a loop that may be left goes too, if nothing uses what it assigns.
void removeIdleLoops(ir::Body &body, const ir::ExprSet &live);

/// It stores and reduces nothing, and has a Visit for each of the accesses, which must have no
/// guards. Of the Requires it keeps those that are about nothing but its own values. The Visits
/// have that `value`, and so what it uses is kept too.
ir::Body sliceTo(const ir::Body &body, const std::vector<const analysis::Access *> &visited,
                 ir::Expr value = ir::boolean(true));

/// Whether such a slice can run before the nest: it loads no cell that the nest may store to.
bool canRunAhead(const ir::Body &slice, const analysis::Accesses &accesses);

} // namespace looplift::transform
