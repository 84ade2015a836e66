// The steps of normalising, one a file. `live` are the variables read after the body.
#pragma once

#include "ir/Walk.h"
#include "normalize/Normalize.h"

namespace looplift::normalize {

/// The most cells of an array that short loops may choose among, if each is to be a sum of its own.
constexpr std::int64_t MostSums = 12;

/// Whether it is unsafe to evaluate where the program does not.
bool mayFault(ir::Expr expr);
/// Whether the value is the cell with terms added to it.
bool addsTo(ir::Expr value, ir::Expr cell);
/// The pointer that is left when subscripts and members are taken off, for each arm of a choice.
ir::ExprSet basesOf(ir::Expr pointer);

/// Replaces jumps by branches, and branches that only choose a value by selects.
void restructure(ir::Body &body);
/// Puts the values of variables where they are used: all into subscripts, simple ones elsewhere.
void propagate(ir::Body &body);
/// Replaces each pointer variable that stays within one array by subscripts. False if there is
/// none.
bool offsetPointers(ir::Body &body, const ir::ExprSet &live);
/// Spells differences and comparisons of pointers into one array by their subscripts.
void foldDistances(ir::Body &body);
/// Moves a temporary that is used once into its use.
void inlineTemporaries(ir::Body &body, const ir::ExprSet &live);
/// Turns Loops with a counter into Fors, and gives their induction variables closed forms.
void countLoops(ir::Body &body);
/// Gives closed forms to a For's previous values, and to counters whose steps grow evenly.
void findClosedForms(ir::Body &body);
/// Replaces a Loop that only doubles a number and counts how often by its results.
void solveDoublings(ir::Body &body);
/// Moves an assignment that only matters after a loop's last iteration behind the loop.
void sinkFinalValues(ir::Body &body);
/// Runs a step, and sets Region::omitsLoads if the body then touches fewer cells.
void noteOmittedLoads(ir::Region &region, llvm::function_ref<void()> step);
/// Makes `cell = cell + x` of an addition to a fixed cell that goes through a temporary.
void accumulateInPlace(ir::Body &body);
/// Removes the additions to a local object that has no other use, in the region or after it.
void dropUnreadTotals(ir::Region &region);
/// Makes variables of the cells of a local array that has no name or is set outside all loops, if
/// only constants index it.
void splitArrays(ir::Body &body);
/// Shows which array a moving pointer stores to, in loops that could not be counted. False if
/// there is none.
bool anchorPointers(ir::Body &body);
/// Gives those stores their plain addresses again.
void dropAnchors(ir::Body &body);
/// Counts a loop along a band by the distance from the diagonal, if its stores go by that.
void straightenBands(ir::Body &body);
/// Unrolls short inner loops where that turns table look-ups into constants, or fixes sums' cells.
void unrollShortLoops(ir::Body &body);
/// Makes one plain loop of a loop over SIMD lanes or unrolled cells, and its head and remainder.
void rerollLoops(ir::Body &body);
/// Removes the branches whose arms hold the same loops.
void joinEqualArms(ir::Body &body);
/// Spells the sizes that Requires make equal alike, within loops.
void shareEqualSizes(ir::Body &body);
/// Makes the Requires in loops hold whether or not an address is null or aligned.
void dropAddressTests(ir::Body &body);

} // namespace looplift::normalize
