// Bounds what a launch must provide for: the footprints of the program's arrays, and later the
// extents of scratch arrays and of parallel loops whose bounds vary.
//   for (i = 1; i < n; i++) for (j = 0; j < i; j++) a[i][j] = x[col[j]];
//   a and col by intervals, x by an inspector or a guess; at most n - 1 threads along j
// It also settles the Requires that the launch can, and leaves the others to the threads.
#include "analysis/Footprints.h"
#include "analysis/Overlap.h"
#include "analysis/Work.h"
#include "transform/Pass.h"
#include "transform/Rewriting.h"

#include <llvm/ADT/STLExtras.h>

#include <utility>

namespace looplift::transform {
namespace {

using namespace ir;
using analysis::Access;
using analysis::Footprints;

NestOutcome provedBy(Nests nests, OrRefusal<Premises> premises) {
  if (auto *refusal = std::get_if<Refusal>(&premises))
    return std::move(*refusal);
  return Proved(std::move(nests), std::get<Premises>(std::move(premises)));
}

/// The values of each index of the scratch arrays. What is read has been written, so the writes
/// settle it. Waves hide their subscripts, but a later nest goes over all that they write.
class Extents {
public:
  void add(const Access &access) {
    const std::vector<Polynomial> indices = analysis::CellPlace(access.load).indices;
    for (std::size_t at = 0; at < indices.size(); ++at) {
      const Polynomial index = indices[at].dividedBy(at + 1 < indices.size() ? 1 : access.width());
      const std::int64_t offset = index.coefficient({});
      const auto alike = llvm::find_if(uses, [&](const Use &use) {
        return use.at == at && use.access->array() == access.array() &&
               use.access->context == access.context && use.access->guards == access.guards &&
               use.base == index - offset;
      });
      Use &use = alike != uses.end()
                     ? *alike
                     : uses.emplace_back(&access, at, index - offset, offset, offset);
      use.least = std::min(use.least, offset);
      use.greatest = std::max(use.greatest, offset);
    }
  }

  void widen(std::map<Array, Layout> &layouts, Footprints &footprints) const {
    for (const Use &use : uses) {
      const Array &array = use.access->array();
      std::vector<Interval> &known = layouts.at(array).extents;
      known.resize(array.tables.size() + 1, Interval::none());
      for (const std::int64_t offset : std::set{use.least, use.greatest})
        known[use.at] = known[use.at].hull(
            footprints.valuesOf(use.base + offset, *use.access, array.name() + "_used"));
    }
  }

private:
  /// Indices that differ by constants alone.
  struct Use {
    const Access *access;
    std::size_t at;
    Polynomial base;
    std::int64_t least;
    std::int64_t greatest;
  };

  std::vector<Use> uses;
};

/// Those of a wavefront are not marked before the pass `skew`.
Loops threadsOf(const NestPtr &nest, const SiteIR &site, Context &context) {
  const Loops marked = parallelLoopsOf(*nest);
  return marked.empty() && hasLoop(nest->body) && hasRequire(nest->body)
             ? std::get<analysis::Mapping>(context.analyses.directMapping(nest, site)).allLoops()
             : marked;
}

/// The nest without the Requires that the launch establishes, if that leaves anything.
Nests withOnly(const analysis::Requires &left, const NestPtr &nest) {
  if (!hasRequire(nest->body))
    return {nest};
  Nest rest = *nest;
  rest.body = expanded(nest->body, [&](const Stmt &original, Stmt stmt) {
    return stmt.kind == Stmt::Kind::Require && !left.contains(&original) ? Body()
                                                                         : Body{std::move(stmt)};
  });
  return rest.body.empty() ? Nests() : Nests{share(std::move(rest))};
}

bool needsExtents(const Nest &nest) {
  const analysis::Variance variance(nest.body);
  return usesScratch(nest.body) || llvm::any_of(parallelLoopsOf(nest), [&](const Stmt *loop) {
           return !variance.isRectangular(*loop);
         });
}

} // namespace

Outcome boundFootprints(SiteIR site, Context &context) {
  std::vector<Inspector> others = std::exchange(site.premises.inspectors, {});
  std::set<Array> read;
  Outcome outcome = forEachNest(site, [&](const NestPtr &nest) -> NestOutcome {
    const analysis::Accesses &accesses = context.analyses.accesses(nest);
    std::vector<Array> arrays;
    for (const Access &access : accesses.all)
      if (access.array().space == Space::Mirror && !llvm::is_contained(arrays, access.array()))
        arrays.push_back(access.array());
    Footprints footprints(*nest, accesses, site);
    for (const Array &array : arrays) {
      if (footprints.needsOldValues(array))
        read.insert(array);
      footprints.touch(array, !read.contains(array));
    }
    if (context.purpose == Purpose::Launch) {
      const analysis::Requires left = footprints.checkObligations(threadsOf(nest, site, context));
      return provedBy(withOnly(left, nest), std::move(footprints).finish());
    }
    footprints.checkObligations(std::nullopt);
    if (std::optional<Premises> premises = std::move(footprints).finishByIntervals())
      return provedBy({nest}, std::move(*premises));
    return Refusal{Reason::UnboundedSubscript, nest->where(), "its subscripts need an inspector"};
  });
  auto *proved = std::get_if<Proved<SiteIR>>(&outcome);
  if (!proved)
    return outcome;
  // These inspectors settle the nests' Requires, in order, so the others must follow them.
  Premises premises;
  site = std::move(*proved).apply(premises);
  premises.add({.inspectors = std::move(others)});
  // A site that yields once its lists change has no use for guesses.
  for (Inspector &inspector : premises.inspectors)
    if (inspector.preferred && site.fallsBackTo == Owning::Claimed)
      inspector.optional = false;
  return Proved(std::move(site), std::move(premises));
}

Outcome boundExtents(SiteIR site, Context &context) {
  std::set<Array> ofWaves;
  return forEachNest(site, [&](const NestPtr &nest) {
    if (!needsExtents(*nest))
      return unchanged(nest);
    const analysis::Accesses &accesses = context.analyses.accesses(nest);
    Footprints footprints(*nest, accesses, site);
    Extents extents;
    for (const Access &access : accesses.all)
      if (access.array().space == Space::Scratch && wavesOf(*nest))
        ofWaves.insert(access.array());
      else if (access.array().space == Space::Scratch &&
               (access.writes || ofWaves.contains(access.array())))
        extents.add(access);
    extents.widen(site.arrays, footprints);
    Nest bounded = rewritten(*nest, [&](const Stmt &loop, Stmt &copy) {
      if (!loop.isParallel() || accesses.isRectangular(loop) || loop.schedule.mostTrips)
        return;
      const Expr most = analysis::mostTrips(accesses, loop);
      const Expr trips = most ? binary(Op::Min, most, tripBound(loop)) : tripBound(loop);
      const std::string name = loop.target->name + "_trips";
      copy.schedule.mostTrips = variable(name, Type::I64);
      site.extents.push_back(
          {copy.schedule.mostTrips,
           footprints.valuesOf(polynomialOf(trips), accesses.loops.at(&loop), name).last()});
    });
    return provedBy({share(std::move(bounded))}, std::move(footprints).finish());
  });
}

} // namespace looplift::transform
