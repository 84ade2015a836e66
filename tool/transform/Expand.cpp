// Expands work space over the outer loops, so that the loops that fill and use it can have threads.
//   for (k...) {
//     for (j...) for (i...) t[j][i] = ...;
//     for (j...) for (i...) u[k][j][i] = t[j - 1][i];
//   }
// becomes two nests over k, j and i, with t_copies(k, j, i) between them, and a third that leaves
// the last plane in t. Scalars that pass between such loops are expanded too.
#include "analysis/Privatisable.h"
#include "analysis/Work.h"
#include "transform/Copies.h"
#include "transform/Distribute.h"
#include "transform/Pass.h"
#include "transform/Rewriting.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace looplift::transform {
namespace {

using namespace ir;
using analysis::Mapping;

/// Values go through memory, so only inner loops this long are worth threads at that price.
constexpr double LongLoops = 128;
constexpr double LeastGain = 2;

bool hasLongLoops(const Body &body) {
  return std::ranges::any_of(analysis::countOperations(body), [](const analysis::Cost &cost) {
    return analysis::guessIterations(cost.loops) >= LongLoops;
  });
}

/// The arrays that several statements of the list use. Each other one is left to its statement.
std::set<Array> passedAlong(const std::set<Array> &arrays, const Body &list) {
  std::map<Array, std::set<const Stmt *>> users;
  for (const Stmt &stmt : list)
    forEachCell({stmt}, [&](Expr cell) { users[arrayOf(cell)].insert(&stmt); });
  std::set<Array> passed = arrays;
  std::erase_if(passed, [&](const Array &array) { return users[array].size() < 2; });
  return passed;
}

NestOutcome expandNest(const NestPtr &nest, SiteIR &site, Context &context) {
  const auto *mapping = std::get_if<Mapping>(&context.analyses.mapping(nest, site));
  const analysis::Accesses &accesses = context.analyses.accesses(nest);
  const Loops band = bandOf(nest->body);
  if (!mapping || band.empty() || band.back()->body.size() < 2 || mapping->solved ||
      mapping->loops != band || !hasLongLoops(band.back()->body) ||
      analysis::guessIterations(band) >= context.target.mostThreads ||
      !std::ranges::all_of(band, [&](const Stmt *loop) { return accesses.isRectangular(*loop); }))
    return unchanged(nest);
  std::set<Array> arrays = passedAlong(mapping->privatised, band.back()->body);
  std::erase_if(arrays, [&](const Array &array) {
    return analysis::localBytesOf(array, site, context.target) > 0;
  });
  const analysis::Filling filling =
      *context.analyses.workArrays(nest).copying(arrays, *band.back());

  Nest withCopies = *nest;
  std::map<Array, Array> copies;
  for (const Array &array : arrays) {
    copies[array] = copiesOf(array, band);
    withCopies.remarks.push_back(fmt::format("private '{}'", array.name()));
  }
  const auto copyOf = [&](Expr load) {
    const auto found = copies.find(arrayOf(load));
    return found == copies.end() ? Expr() : cellInCopy(load, found->second, band);
  };
  replaceLoads(withCopies.body, copyOf);
  Cuts cuts = cut(share(std::move(withCopies)), Crossing::Expanded, site, context);
  const Nests writeBacks =
      afterLast(writeBacksOf(*nest, accesses, arrays, *band.back(), copyOf), *nest, band);
  // Large copies are in memory either way.
  if ((arrays.empty() ? LeastGain : 1) * (cuts.time + context.analyses.time(writeBacks, site)) >=
      context.analyses.time({nest}, site))
    return unchanged(nest);
  OrRefusal<Premises> proved = premisesOfCopying(nest, arrays, filling, site, context);
  auto *premises = std::get_if<Premises>(&proved);
  if (!premises)
    return unchanged(nest);
  Nests nests = std::move(cuts.nests).apply(*premises);
  llvm::append_range(nests, writeBacks);
  if (!std::ranges::all_of(nests,
                           [&](const NestPtr &one) { return canBeBounded(one, site, context); }))
    return unchanged(nest);
  markCopied(*nest, arrays, filling, site);
  return Proved(std::move(nests), std::move(*premises));
}

} // namespace

Outcome expand(SiteIR site, Context &context) {
  return forEachNest(site, [&](const NestPtr &nest) { return expandNest(nest, site, context); });
}

} // namespace looplift::transform
