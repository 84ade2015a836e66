// What the place of a cell is made from, through all the assignments of a nest.
//   for (c...) for (p = head[c]; p >= 0; p = next[p]) for (k...) f[p] += ...
// `f[p]` comes from p, head[c], c and next[p]. The loop over c and the chain move it, but not k.
// The order of statements is ignored, so it may have sources that never reach it.
#pragma once

#include "analysis/Accesses.h"
#include "ir/Liveness.h"

namespace looplift::analysis {

class Sources {
public:
  Sources(const Access &access, const ir::Body &body);

  [[nodiscard]] bool hasData() const;
  /// As the cell that a particle is in has, which changes in every step.
  [[nodiscard]] bool hasFloats() const;
  /// Whether the loop's iterations seem to be at different cells.
  [[nodiscard]] bool movesWith(const ir::Stmt &loop, const ir::Liveness &liveness) const;

private:
  /// Variables, local arrays and Loads.
  ir::ExprSet all;
};

/// Whether a value that the nest may have stored can reach a subscript, a condition, a loop's
/// bounds or an integer's divisor.
bool isSteeredByStores(const ir::Body &body, const Accesses &accesses);

} // namespace looplift::analysis
