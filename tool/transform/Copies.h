// Gives each iteration of some loops its own copy of an array or a scalar, in scratch memory.
//   flux(i)  under the loops k and j      flux_copies(k, j, i)
// The copies lie one after another here. The pass `scratch-layout` may interleave them later.
#pragma once

#include "transform/Pass.h"

namespace looplift::transform {

/// A new array, with a row for each iteration of the loops, which must be rectangular.
ir::Array copiesOf(const ir::Array &array, const ir::Loops &loops);
/// The Load of the iteration's copy of a cell.
ir::Expr cellInCopy(ir::Expr original, const ir::Array &copies, const ir::Loops &loops);
/// The Load of the iteration's cell in a new array.
ir::Expr cellForScalar(ir::Expr scalar, const ir::Loops &loops);

/// For a nest that is about to lose its accesses to these arrays, as its text on the host does not.
ir::OrRefusal<ir::Premises> premisesOfCopying(const ir::NestPtr &nest,
                                              const std::set<ir::Array> &arrays,
                                              const ir::SiteIR &site, Context &context);
/// Notes in their layouts that it has.
void markCopied(const ir::Nest &nest, const std::set<ir::Array> &arrays, ir::SiteIR &site);

} // namespace looplift::transform
