// One start of a kernel: boxes of threads, the code of a thread in each, and faster variants.
//   Hx[i][j][k] = ... over box A;    Hy[i][j][k] = ... over box A;    Hx... over box B
// is one launch of two boxes, the first of two nests. The launch code takes the first variant that
// suits the sizes at hand, and otherwise the general kernel, which runs each box's `code`.
#pragma once

#include "ir/site/Nest.h"
#include "ir/site/Variants.h"

#include <llvm/ADT/STLExtras.h>

namespace looplift::ir {

/// A value that the launch code computes.
struct Definition {
  Expr variable;
  Expr value;
  /// Whether the program is sure to evaluate it. Otherwise its loads must not fault.
  bool certain = false;
};

/// A counter whose values are dealt out to threads.
struct Axis {
  Expr counter;
  Expr first;
  Expr limit;
  std::int64_t step = 1;
};

/// Nests with the same parallel loops, which each thread runs in order.
struct Box {
  Nests nests;
  /// A bit for each earlier box of the launch that must finish first where the two overlap.
  std::uint64_t follows = 0;

  // From the pass `threads` on.
  /// Neighbouring threads differ along the first.
  std::vector<Axis> axes;
  ThreadCode code;
  /// It does little but reduce, as a dot product does, and so is better off with few blocks.
  bool onlySums = false;

  [[nodiscard]] Expr guard() const { return nests.front()->guard; }
};

/// What the threads of a launch reduce into variables.
struct Results {
  struct Member {
    /// In the code of threads: a thread's own share.
    Expr own;
    Expr identity;
    /// In `merge`: two shares, which it makes `own`.
    Expr left;
    Expr right;
    /// On the host: the merge of all shares.
    Expr total;
  };

  /// An extremum that starts again after a NaN, which only one thread can follow.
  struct Restart {
    /// All that it was compared with, in order.
    Array candidates;
    Expr count;
    Op comparison;
    Expr entry;
    /// The host's variable, which takes `usual` unless a NaN was met.
    Expr final;
    Expr usual;
    Expr metNaN;
  };

  std::vector<Member> members;
  /// What a thread does before its first iteration.
  Body start;
  Body merge;
  /// The host's values, from the totals.
  std::vector<Definition> finals;
  std::vector<Restart> restarts;
  /// Members that later kernels read on the device, with the variable for the address of each.
  ExprMap kept;
};

/// Additions to arrays that are kept, and made in the order of their slots after the kernel:
/// looplift/templates/scatter.h. Its launch has one nest.
struct Scatter {
  std::vector<Array> arrays;
  Type cell;
  Type addend;
  /// On the host, in F64: how many slots there are.
  Expr slots;
  /// In the code of threads: the slot that a Reduce into one of the arrays fills.
  Expr slot;
  /// The axis whose iterations have equal stretches of the slots, if the kernel can run on a slice
  /// of it.
  std::optional<int> sliceAxis;
  /// The site has no other use for the arrays, so they may overlap each other.
  bool mayOverlap = false;

  [[nodiscard]] bool takes(const Stmt &reduce) const {
    return reduce.target->type == cell && reduce.value->type == addend &&
           llvm::is_contained(arrays, arrayOf(reduce.target));
  }
};

struct Launch {
  std::vector<Box> boxes;
  /// Byte strides along the axes, of flat arrays that boxes share. Boxes that do not overlap keep
  /// apart in such an array only if all of them together stay within its strides.
  std::set<std::vector<Polynomial>> sharedStrides;

  // From the pass `threads` on.
  /// All threads end one value before any starts the next.
  std::optional<Axis> waves;
  Results results;
  std::vector<Scatter> scatters;
  /// Of the general kernel: how many blocks a processor should have registers for.
  int residentBlocks = 1;
  /// Its threads may be few and work long, so that they should be spread over all processors.
  bool hasSmallBlocks = false;

  std::optional<Stencil> stencil;
  /// The best first.
  std::vector<Variant> variants;
  Hints hints;

  /// Only the last nest of a launch, and then of its only box, leaves values in scalars.
  [[nodiscard]] const std::vector<OrderedSum> &sums() const {
    return boxes.back().nests.back()->sums;
  }
  [[nodiscard]] bool hasResults() const { return !results.members.empty() || !sums().empty(); }
};

} // namespace looplift::ir
