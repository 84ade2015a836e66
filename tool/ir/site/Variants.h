// Faster ways to run a launch. Each names a template of the runtime, in looplift/templates, and
// gives it code. All compute the same bits. They need 32-bit indices, and sizes at which they pay.
#pragma once

#include "ir/Buffer.h"
#include "ir/Interval.h"
#include "ir/Walk.h"

#include <array>
#include <variant>

namespace looplift::ir {

/// What a thread does for one nest.
struct Section {
  Location where;
  Body body;
};

using ThreadCode = std::vector<Section>;

/// All of it as one body.
Body joined(const ThreadCode &code);

/// Along x, y and z. With two axes, the outer is z.
template <class T> using PerAxis = std::array<T, 3>;
using Offset = PerAxis<int>;

/// Where an axis of a box stands in those.
constexpr std::size_t slotOfAxis(std::size_t axis, std::size_t axes) {
  return axes == 2 ? 2 * axis : axis;
}

/// A launch whose every access is a constant offset from the thread's own cell of some field.
///   v[i][j] = u[i - 1][j] + u[i + 1][j] * w[i];       fields v, u and w, the last constant along x
struct Stencil {
  struct Field {
    /// It has a stride for each of x, y and z, and no rows.
    Buffer buffer;
    Type type;

    [[nodiscard]] bool isDense() const { return buffer.strides[0] == sizeOf(type); }
  };

  struct Use {
    std::set<Offset> offsets;
    bool written = false;
    bool read = false;

    [[nodiscard]] bool isAtOwnCell() const { return offsets == std::set{Offset{}}; }
  };

  /// What one box does.
  struct Pattern {
    /// Straight-line code, whose cells are those of fields.
    ThreadCode code;
    /// By field. One that is written is used at one offset only, so it can stay in registers.
    std::map<std::size_t, Use> uses;
  };

  std::vector<Field> fields;
  std::vector<Pattern> patterns;

  /// The field of a cell in a pattern's code.
  [[nodiscard]] std::size_t fieldOf(Expr cell) const;
};

/// Of a cell in a pattern's code, from the thread's own.
Offset offsetOf(Expr cell);

/// A thread does several cells of the launch's stencil: tiles.h.
struct CellTiles {
  /// Cells of a thread along x and z.
  struct Shape {
    int width = 1;
    int depth = 1;
    /// It asks the cache for the cells of a later tile.
    bool prefetches = false;
  };

  /// Fields of one box that are read through one byte a cell: dictionary.h.
  struct Dictionary {
    std::size_t box;
    std::vector<std::size_t> fields;
  };

  /// For each box.
  std::vector<Shape> shapes;
  int residentBlocks = 1;
  std::optional<Dictionary> dictionary;
  /// The thread that ends last may run the site's next launch, which has one thread.
  bool hasEpilogue = false;
};

/// A block puts the operands of an inner loop into shared memory together: products.h and rows.h.
struct Staging {
  enum class Shape : std::uint8_t { Square, Line, Rows };

  /// What any thread can evaluate for an iteration.
  struct Operand {
    /// What the step calls it.
    Expr variable;
    /// Of the temporaries that `value` needs.
    Body definitions;
    Expr value;
    /// In a tile: the axis that it may depend on, and whether it is the sweep's iterations, and not
    /// that axis's, that read neighbouring cells.
    std::size_t axis = 0;
    bool liesInDepth = false;
  };

  /// An inner loop, whose steps a cell's own thread takes in order.
  struct Sweep {
    Expr counter;
    /// For rows, `first` is in terms of the row's counter, and the limit is the next row's `first`.
    Expr first;
    Expr limit;
    std::vector<Operand> operands;
    Body step;
  };

  /// What a thread does for each of its cells: some statements, and then maybe a sweep.
  struct Stage {
    Body before;
    std::optional<Sweep> sweep;
  };

  /// For one nest.
  struct Stages {
    Location where;
    std::vector<Stage> all;
    /// The variables that a cell keeps from one stage or step to the next.
    ExprSet carried;
  };

  /// The bounds of an axis that depend on the other axis's counter.
  struct Triangle {
    std::size_t axis;
    Expr first;
    Expr limit;
  };

  Shape shape;
  /// From x on. After those that a tile spans, one more may choose a layer.
  std::vector<Expr> counters;
  std::optional<Triangle> triangle;
  std::vector<Stages> nests;
  /// An operand is fetched ahead from an array that may be one with another.
  bool needsArraysApart = false;

  [[nodiscard]] std::size_t tileAxes() const { return shape == Shape::Square ? 2 : 1; }
};

/// The kernel stores few of the terms of its ordered sums: sum_tiles.h and sum_segments.h.
struct SumTiles {
  enum class Shape : std::uint8_t { Ranks, Segments };

  Shape shape;

  /// For ranks: the cells of a thread, and how many of them are laid out together.
  int leaf = 0;
  int unrolled = 1;
};

/// A team of threads does the work of one, with its work arrays in shared memory: teams.h.
struct Teams {
  struct Shared {
    /// Where the general kernel has it. A launch of teams leaves that empty.
    Array scratch;
    /// A local array of `code`, which has no declaration.
    Expr local;
    /// On the host: the values of its subscript.
    Interval cells;
  };

  std::vector<Shared> shared;
  /// The team deals out the iterations of each parallel loop, which count from 0, and waits at its
  /// end. All its threads run the rest.
  ThreadCode code;
  /// As in Premises, where the `limit` of a Visit is a turn: the loop's number in the upper 32
  /// bits, and the iteration's in the lower. Iterations of one loop must not share a written cell.
  Body trace;
};

using Variant = std::variant<CellTiles, Staging, SumTiles, Teams>;

/// What the runtime is told of a stencil of one box, so that it can save work between launches.
struct Hints {
  struct Copy {
    std::size_t from;
    std::size_t to;
  };

  /// Fields of whose old values it uses none within its box.
  std::vector<std::size_t> overwritten;
  /// It only copies, so a swap of device memory may do.
  std::optional<Copy> copy;
};

} // namespace looplift::ir
