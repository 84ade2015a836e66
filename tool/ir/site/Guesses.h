// Which of a site's footprints rest on guesses, and when.
//   v[p] += field[(int)(x[p] / dx)];      always: an inspector would repeat the nest
//   y[i] += x[column[e]];                 only while `column` keeps changing
#pragma once

#include "ir/site/SiteIR.h"

namespace looplift::ir {

/// Whether its inspectors are optional, but run until their findings prove not to last.
bool prefersInspector(const SiteIR &site);
/// Those for which some launch may use a guess.
std::set<Array> guessedArrays(const SiteIR &site);
/// Whether only a launch that does without its preferred inspector guesses. It then takes the
/// kernel with 64-bit indices, so that the others need no tests.
bool seldomGuesses(const SiteIR &site);
/// Whether it guesses from the start.
inline bool usuallyGuesses(const SiteIR &site) {
  return !guessedArrays(site).empty() && !seldomGuesses(site);
}
/// Whether intervals give all its footprints, so that it can be fused with others.
bool isBoundedAhead(const SiteIR &site);

/// In the code of threads: a Visit of the lowest cell of a box, whose `limit` is the highest. The
/// thread ends its iteration unless the box lies in the window that the launch has guessed.
inline bool isWindowTest(const Stmt &stmt) {
  return stmt.kind == Stmt::Kind::Visit && stmt.limit && stmt.target->op == Op::Load;
}
/// The arrays of those tests.
std::set<Array> windowsOf(const Body &code);
bool hasWindows(const Launch &launch);

} // namespace looplift::ir
