// Decides which Requires of a nest are left to its threads: ir/site/Checks.h.
//   assert(rho[i] > 0);                  the threads, since a field changes in every step
//   assert(start[r] <= start[r + 1]);    the inspector, if the nest has one in any case
#pragma once

#include "analysis/Inspector.h"

namespace looplift::analysis {

using Requires = std::set<const ir::Stmt *>;

inline bool hasEffect(const ir::Effects &effects) {
  return !effects.stored.empty() || !effects.reduced.empty();
}

/// Otherwise it is a condition on subscripts, which no statement spells out.
bool isRequire(const Obligation &obligation);

/// Those that are never the host's. Each is an effect of its loops, as a store is.
Requires findThreadChecks(const Accesses &accesses, const ir::SiteIR &site, bool hasOtherEffects);

/// Whether an inspector should settle these, and not threads. `isNeeded`: it runs in any case.
bool suitInspector(const std::vector<Probe> &probes, bool isNeeded, const ir::Nest &nest,
                   const Accesses &accesses, const ir::SiteIR &site);

} // namespace looplift::analysis
