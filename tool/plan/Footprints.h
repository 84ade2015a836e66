// What the launch code works out before it launches: the cells that each array needs, how far
// ragged loops go, and whether the subscripts are what the analyses took them for.
//   for (i = 1; i < n; i++) b[i] = a[i - 1] + x[col[i]];
// Ranges bound b, a and col. Only a survey, which runs the subscripts on the host, bounds x.
#pragma once

#include "analysis/Ranges.h"
#include "plan/Piece.h"

namespace looplift::plan {

struct CellBox {
  analysis::Array array;
  bool writes = false;
  bool certain = false;
  std::vector<analysis::Interval> rows;
  analysis::Interval bytes;
  /// For a write of cells that nothing has read: whether it leaves no gap in the box.
  ir::Expr fills;
  /// Left out when the survey runs, which knows better.
  bool coarse = false;
};

/// What happens in one set of loops and conditions, if none of the counters' ranges is empty.
struct Zone {
  std::vector<analysis::NamedInterval> counters;
  std::vector<ir::Expr> conditions;
  std::vector<CellBox> touches;
  /// A slot, and a range that it must include.
  std::vector<analysis::NamedInterval> widenings;
  /// What must hold for the footprints to be right.
  std::vector<ir::Expr> checks;
};

/// Something that only the survey can tell.
struct Probe {
  const analysis::Occurrence *at;
  /// One of: a cell to note, a slot to widen by a value, or (with neither) a value that must hold.
  const analysis::Access *access = nullptr;
  std::optional<analysis::Interval> slot;
  ir::Expr value;
  /// The site can do without it, for a coarser box.
  bool optional = false;
};

struct Footprint {
  /// Variables that hold a range, empty at first.
  std::vector<analysis::Interval> slots;
  std::vector<Zone> zones;
  std::vector<Probe> probes;
  /// On the slots: that each subscript of a flat array stays within its stride.
  std::vector<ir::Expr> conditions;
  /// The slot with the iterations of each thread loop whose bounds vary.
  std::map<const ir::Stmt *, analysis::Interval> extents;
  /// The slot with the bytes of each private array in scratch memory.
  std::map<analysis::Array, analysis::Interval> privateBytes;
};

/// `read` are the arrays that it or an earlier piece reads. With `reordered`, the subscripts that
/// the dependence tests used are checked.
Footprint footprintOf(const Piece &piece, const Division &division,
                      const std::set<analysis::Array> &read, bool reordered);

} // namespace looplift::plan
