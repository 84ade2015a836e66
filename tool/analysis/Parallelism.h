// Finds the best way to give a nest threads. Several passes each carry out their part of it.
//   for (k...) for (j...) for (i...) a[i][j][k] = a[i-1][j][k];      threads over k and j
// Any loop qualifies that holds all the nest's effects and whose iterations share nothing, wherever
// it stands. Failing that come copies of arrays, scatters, launch conditions, wavefronts and
// inspected lists.
#pragma once

#include "analysis/Dependences.h"
#include "analysis/Privatisable.h"
#include "ir/Options.h"
#include "ir/site/SiteIR.h"
#include "ir/site/Target.h"

namespace looplift::analysis {

/// Points into the nest.
struct Mapping {
  /// Outermost first. None for code without loops, which gets one thread.
  ir::Loops loops;
  /// What their independence rests on.
  ir::Expr condition = ir::boolean(true);
  /// Arrays that stand in the way until each iteration has a copy ...
  std::set<ir::Array> privatised;
  /// ... or until the additions to them are Reduces.
  std::set<ir::Array> scattered;
  /// Arrays that stand in the way unless an inspector finds that their lists repeat no cell.
  std::set<ir::Array> listed;
  /// For a wavefront: the loop inside the others, whose iteration is the wave's number less the
  /// weighted iterations of those.
  const ir::Stmt *solved = nullptr;
  std::vector<int> weights;

  /// Whether some additions must be sorted into their order afterwards.
  bool sorts = false;

  /// What the copies rest on.
  Filling filling;

  /// With the solved one.
  [[nodiscard]] ir::Loops allLoops() const;
  [[nodiscard]] bool needsRewriting() const { return !privatised.empty() || !scattered.empty(); }
};

/// The loops that each hold all the body's stores and Reduces, outermost first.
ir::Loops candidatesIn(const ir::Body &body);

/// Whether a mapping may count on passes that are still to rewrite the nest.
enum class Rewriting : std::uint8_t { Allowed, Done };

/// A nest whose loops are all serial is refused.
ir::OrRefusal<Mapping> findMapping(const ir::Nest &nest, const Accesses &accesses,
                                   const Dependences &dependences, const WorkArrays &workArrays,
                                   const ir::SiteIR &site, ir::Arithmetic arithmetic,
                                   const ir::Target &target, Rewriting rewriting);

/// In which order additions to a cell can be made.
ir::Reduction::Order orderOfAdditions(const ir::Stmt &store, ir::Arithmetic arithmetic);

/// In operations of one thread.
double guessTime(const ir::Nest &nest, const Mapping &mapping, const ir::Target &target);

} // namespace looplift::analysis
