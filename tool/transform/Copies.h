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
/// With a cell of `array` in place of each element of a local one, so that the analyses see it.
ir::Nest withCells(ir::Nest nest, ir::Expr local, const ir::Array &array);

/// For a nest that is about to lose its accesses to these arrays, as its text on the host does not.
ir::OrRefusal<ir::Premises> premisesOfCopying(const ir::NestPtr &nest,
                                              const std::set<ir::Array> &arrays,
                                              const analysis::Filling &filling,
                                              const ir::SiteIR &site, Context &context);
/// Notes in their layouts that it has.
void markCopied(const ir::Nest &nest, const std::set<ir::Array> &arrays,
                const analysis::Filling &filling, ir::SiteIR &site);

/// The text on the host also reads the cells whose values nothing uses.
ir::OrRefusal<ir::Premises> premisesOfReading(const ir::NestPtr &nest,
                                              const std::set<ir::Array> &arrays,
                                              const ir::SiteIR &site, Context &context);

/// Loops that store the cells which one iteration has filled into the program's array, if `guard`
/// holds. They have counters of their own.
struct WriteBack {
  ir::Expr guard;
  ir::Body body;
};
/// For those of the arrays that are read after the nest, to stand at the end of the loop's body.
/// `copyOf` gives the Load of a cell's value.
std::vector<WriteBack> writeBacksOf(const ir::Nest &nest, const analysis::Accesses &accesses,
                                    const std::set<ir::Array> &arrays, const ir::Stmt &iteration,
                                    llvm::function_ref<ir::Expr(ir::Expr)> copyOf);
/// The condition that all these loops are in their last iteration.
ir::Expr isLastIteration(const ir::Loops &loops);
/// The nest in which each iteration of `scope` starts with these declarations, and works on the
/// cells that `placeOf` gives for those of the arrays. The last iteration of the `repeating` loops
/// also writes them back.
ir::Nest withOwnCopies(const ir::Nest &nest, const analysis::Accesses &accesses,
                       const std::set<ir::Array> &arrays, const ir::Body &declarations,
                       const ir::Stmt &scope, const ir::Loops &repeating,
                       llvm::function_ref<ir::Expr(ir::Expr)> placeOf);
/// The loops round a loop, and that loop.
ir::Loops loopsDownTo(const ir::Stmt &loop, const analysis::Accesses &accesses);
/// The write-backs of these loops' last iteration, as nests to follow theirs.
ir::Nests afterLast(std::vector<WriteBack> writeBacks, const ir::Nest &nest,
                    const ir::Loops &loops);

} // namespace looplift::transform
