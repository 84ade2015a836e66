// Counts the operations of code, and guesses at the lengths of loops before the sizes are known.
//   for (i...) { s = 0; for (k...) s += a[i][k]; b[i] = s; }      1 for each i, 2 for each i and k
#pragma once

#include "analysis/Variance.h"
#include "ir/site/Nest.h"
#include "ir/site/Variants.h"

namespace looplift::analysis {

/// Arithmetic operations and accesses, in the text alone.
int operationsIn(const ir::Stmt &stmt);
int operationsIn(const ir::Body &body);
int operationsIn(const ir::ThreadCode &code);

/// Operations that are done once for each iteration of some loops, counted or not.
struct Cost {
  int operations;
  ir::Loops loops;
};

/// One for each loop, even if it has no operations, after one for what lies outside them all.
std::vector<Cost> countOperations(const ir::Body &body);

/// The guess for a loop whose length is in the data.
constexpr int TripsFromData = 16;

double guessTrips(const ir::Stmt &loop);
/// Whether it is a serial For that seems as long as a line of a grid.
bool isLine(const ir::Stmt &stmt);
double guessIterations(const ir::Loops &loops);
double guessOperations(const ir::Body &body);

/// An I64 that the nest does not change and the loop's iterations never exceed, or null.
///   for (b = 0; b < n; b += 8) for (i = b; i < min(b + 8, n); i++)      8
/// The ranges of the two bounds, taken apart, would allow n.
ir::Expr mostTrips(const Variance &variance, const ir::Stmt &loop);

/// Whether its arithmetic can do no harm, whatever values go into it.
bool takesAnyValues(ir::Expr expr);

} // namespace looplift::analysis
