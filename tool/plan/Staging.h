// Plans kernels whose blocks put the operands of an inner loop into shared memory together.
//   for i, j: for k: c[i][j] += a[i][k] * b[k][j]              square tiles, which reuse operands
//   for i: for k: y[i] += a[i][k] * x[k]                       line tiles
//   for i: for e in [s[i], s[i + 1]): y[i] += v[e] * x[c[e]]   rows
// The last two let all of a block's threads fetch, from neighbouring addresses. A cell's own thread
// still takes the loop's steps in order, so the results keep their bits.
#pragma once

#include "plan/Operands.h"
#include "plan/Options.h"

namespace looplift::plan {

struct SitePlan;

/// An inner loop whose operands are staged.
struct Sweep {
  ir::Expr counter;
  /// For rows, `first` is in terms of the row's counter, and the limit is the next row's `first`.
  ir::Expr first;
  ir::Expr limit;
  SplitLoop split;
};

/// What a thread does for each of its cells: some statements, and then maybe a sweep.
struct Stage {
  ir::Body before;
  std::optional<Sweep> sweep;
};

struct StagedPiece {
  const Piece *piece;
  std::vector<Stage> stages;
  /// The variables that a cell keeps from one stage or step to the next.
  ir::ExprSet carried;
};

struct Staging {
  enum class Shape : std::uint8_t { Square, Line, Rows };
  Shape shape;
  std::vector<StagedPiece> pieces;

  /// The thread loops that a tile spans. Of tiles, one more loop may choose a layer.
  [[nodiscard]] std::size_t axes() const { return shape == Shape::Square ? 2 : 1; }
};

/// Gives each box that it applies to a phase of its own, with `staging` set.
void planStaging(SitePlan &plan, const Options &options);

/// Whether neighbouring iterations of the sweep read neighbouring cells, and those of the axis not.
bool liesInDepth(const Operand &operand, ir::Expr axis, ir::Expr sweep);
/// "square tiles of a[i][k], b[k][j]"
std::string describe(const Staging &staging);

} // namespace looplift::plan
