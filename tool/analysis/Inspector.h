// Slices out of a nest what computes its subscripts, to be run on the host before a launch.
//   for (e = start[r]; e < start[r + 1]; e++) sum += val[e] * x[col[e]];
// keeps its loops and the loads of `start` and `col`, and notes the cells of `val` and `x`. A slice
// cannot use what the site itself writes.
#pragma once

#include "analysis/Accesses.h"
#include "ir/Refusal.h"
#include "ir/site/SiteIR.h"

namespace looplift::analysis {

/// What a trace does where something occurs: a Visit for an access, or a Require.
struct Traced {
  const Occurrence *at;
  ir::Stmt visit;
  /// Otherwise the trace may also do it where data decides against that.
  bool mustBeExact = false;
};

/// Something that only an inspector can tell.
struct Probe {
  const Occurrence *at;
  /// One of: a cell to note, a slot to widen by a value, or (with neither) a value that must hold.
  const Access *access = nullptr;
  std::optional<ir::Interval> slot;
  ir::Expr value;
  /// The site can do without it, for a coarser box.
  bool optional = false;
  /// In place of all those: a part of a trace, or the claim of the access's cell.
  const Traced *traced = nullptr;
};

struct Inspection {
  /// None if there is nothing to find out.
  std::optional<ir::Inspector> inspector;
  /// Whether it has the optional probes too.
  bool isComplete = false;
};

ir::OrRefusal<Inspection> planInspector(const ir::Nest &nest, const Accesses &accesses,
                                        const std::vector<Probe> &probes, const ir::SiteIR &site);

/// One that follows no test of floats, and loads the entries of lists whether the program does or
/// not. Its loads must not fault, and what it finds may be far too much. None if there is none.
std::optional<ir::Inspector> planInspectorAhead(const ir::Nest &nest, const Accesses &accesses,
                                                const std::vector<Probe> &probes,
                                                const ir::SiteIR &site);

/// A slice of the nest that makes these visits, and that needs no memory and none of the `unknown`
/// variables. None if it would.
std::optional<ir::Body> planTrace(const ir::Nest &nest, const Accesses &accesses,
                                  const std::vector<Traced> &traced, ir::ExprSet unknown);

/// A Visit of the cell at that byte of an array.
ir::Stmt visitOf(const Access &access, const ir::Array &array, const ir::Polynomial &byte);

} // namespace looplift::analysis
