// Slices out of a nest what decides the lengths of its loops, to be run for a few iterations.
//   for (p...) { z = c[p]; for (n = 0; n < most && z < 2; n++) z *= z; depth[p] = n; }
// keeps all but the store. The slice only feeds an estimate, and runs on copies of memory (see
// looplift/launch/sample.h), so it may store, and it may stray where the program would have
// stopped.
#pragma once

#include "analysis/Variance.h"
#include "analysis/Work.h"
#include "ir/site/SiteIR.h"

namespace looplift::analysis {

/// The loops whose bounds say little of how often their bodies run: those that have none, that may
/// be left early, whose bounds are data, or that a branch may skip.
std::set<const ir::Stmt *> findUncertainLoops(const ir::Body &body, const Variance &variance);

struct Slice {
  /// Its loops still lack their guesses.
  ir::Sampler sampler;
  /// The nest's own, for each of them.
  ir::Loops originals;
};

/// One iteration stands for each of the `independent` loops. Nothing if the slice would be too
/// large, or would call a function that has an effect.
std::optional<Slice> sliceForTrips(const ir::Nest &nest, const std::vector<Cost> &costs,
                                   const std::set<const ir::Stmt *> &uncertain,
                                   const ir::Loops &independent);

} // namespace looplift::analysis
