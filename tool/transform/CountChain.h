// Makes a counted loop of one that follows a chain, so that each of its iterations can have a
// thread.
//   for (p = head[c]; p >= 0; p = next[p]) work(p);
//   count the links;  for k in [0, count) { p = head[c]; k times: p = next[p]; work(p); }
// Each iteration walks the chain anew, which pays only if its work is a long loop.
#pragma once

#include "analysis/Accesses.h"
#include "ir/Liveness.h"

namespace looplift::transform {

/// The statements to stand in a Loop's place, of which the last is the For. None unless it starts
/// with its only exit, and all that passes between iterations comes from a few loads of cells that
/// the nest leaves alone.
std::optional<ir::Body> countChain(const ir::Stmt &chain, const analysis::Accesses &accesses,
                                   const ir::Liveness &liveness);

} // namespace looplift::transform
