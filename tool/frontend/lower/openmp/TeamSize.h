// Whether lowered OpenMP code gives the same with one thread as with any team, but for the order of
// its reductions. Only then may it run as serial code.
//   for (...) if (hot[i]) own = 1;     total += own;           counts threads
//   for (...) own += a[i];             total += own / n_own;   sums the threads' means
//   for (...) a[i] = next(&own);                               each thread starts from the same
//   seed
// Knows nothing of Clang.
#pragma once

#include "ir/Refusal.h"
#include "ir/Walk.h"

#include <map>

namespace looplift::frontend::lower {

enum class Construct : std::uint8_t {
  SharedLoop,
  Iteration, ///< The body of that loop.
  Once,      ///< `single` or `master`.
  Exclusive, ///< `critical`, `atomic`, or the end of a reduction.
};

/// By the label of the Block that holds each. All other code is run by every thread.
using Constructs = std::map<unsigned, Construct>;

/// Throws an ir::Refusal unless the team makes no difference. Each thread has its own copy of what
/// the body declares, and of the variables `alike`, which start with one value for all.
void checkTeam(const ir::Body &body, const Constructs &constructs, const ir::ExprSet &alike = {});

/// Whether a loop that every thread runs holds a shared one.
bool repeatsSharedLoop(const ir::Body &body, const Constructs &constructs);

/// Replaces the Blocks by their contents.
void dissolve(ir::Body &body, const Constructs &constructs);

} // namespace looplift::frontend::lower
