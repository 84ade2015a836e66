// Expands work space over the outer loops, so that the loops that fill and use it can have threads.
//   for (k...) {
//     for (j...) for (i...) t[j][i] = ...;
//     for (j...) for (i...) u[k][j][i] = t[j - 1][i];
//   }
// becomes two nests over k, j and i, with t_copies(k, j, i) between them, and a third that leaves
// the last plane in t. Scalars that pass between such loops are expanded too.
#include "analysis/Footprints.h"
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
using analysis::Access;
using analysis::Mapping;

/// Values go through memory, so only inner loops this long are worth threads at that price.
constexpr double LongLoops = 128;
constexpr double LeastGain = 2;

bool hasLongLoops(const Body &body) {
  return std::ranges::any_of(analysis::countOperations(body), [](const analysis::Cost &cost) {
    return analysis::guessIterations(cost.loops) >= LongLoops;
  });
}

class Expander {
public:
  Expander(const NestPtr &nest, const Loops &band, const std::set<Array> &arrays,
           const analysis::Accesses &accesses)
      : nest(*nest), band(band), accesses(accesses) {
    for (const Array &array : arrays)
      copies[array] = copiesOf(array, band);
  }

  [[nodiscard]] Nest withCopies() const {
    Nest result = nest;
    for (const auto &[array, copy] : copies)
      result.remarks.push_back(fmt::format("private '{}'", array.name()));
    replaceLoads(result.body, [&](Expr load) {
      const auto found = copies.find(arrayOf(load));
      return found == copies.end() ? Expr() : cellInCopy(load, found->second, band);
    });
    return result;
  }

  /// The nests that copy what the last iteration has written into the program's arrays.
  Nests writeBacks() {
    std::vector<Nest> distinct;
    for (const Access &access : accesses.all)
      if (access.writes && copies.contains(access.array()) && !nest.isDeadAfter(access.array()))
        if (Nest made = writeBack(access); std::ranges::none_of(distinct, [&](const Nest &other) {
              return other.guard == made.guard && other.body == made.body;
            }))
          distinct.push_back(std::move(made));
    Nests nests;
    for (Nest &made : distinct) {
      renewCounters(made.body);
      nests.push_back(share(std::move(made)));
    }
    return nests;
  }

private:
  Nest writeBack(const Access &write) {
    const Location &where = band[0]->where;
    const Expr target = load(write.load->type, cell(bufferOf(write.load), write.subscripts));
    Nest made{nest.guard,
              {assign(target, cellInCopy(target, copies.at(write.array()), band), where)}};
    for (const Expr condition : llvm::reverse(write.context.conditions))
      made.body = {branch(condition, std::move(made.body), {}, where)};
    std::size_t depth = 0;
    for (const Stmt *loop : llvm::reverse(write.context.loops)) {
      if (llvm::is_contained(band, loop) || !effectsOf(made.body).read.contains(loop->target)) {
        substitute(made.body, {{loop->target, lastCounter(*loop)}});
        made.guard = binary(Op::And, made.guard, withinLimit(*loop, loop->value));
        continue;
      }
      // Loops that differ only in their counters' identity come out equal.
      Expr &counter = counters[{depth++, loop->target->type, loop->target->name}];
      counter = counter ? counter : variable(loop->target->name, loop->target->type);
      substitute(made.body, {{loop->target, counter}});
      Stmt copy = counted(counter, loop->value, loop->limit, std::move(made.body), where);
      copy.step = loop->step;
      copy.endLine = band[0]->endLine;
      made.body = {std::move(copy)};
    }
    return made;
  }

  const Nest &nest;
  const Loops &band;
  const analysis::Accesses &accesses;
  std::map<Array, Array> copies;
  std::map<std::tuple<std::size_t, Type, std::string>, Expr> counters;
};

/// An inspector cannot follow a value through scratch memory, and a wavefront hides its subscripts.
bool canBeBounded(const NestPtr &nest, const SiteIR &site, Context &context) {
  const analysis::Accesses &accesses = context.analyses.accesses(nest);
  const auto &mapping = std::get<Mapping>(context.analyses.mapping(nest, site));
  analysis::Footprints footprints(*nest, accesses, site);
  std::set<Array> mirrored;
  for (const Access &access : accesses.all)
    if (access.array().space == Space::Mirror && mirrored.insert(access.array()).second)
      footprints.touch(access.array(), false);
  footprints.checkObligations();
  footprints.checkDistinctCells(mapping.loops);
  for (const Stmt *loop : mapping.loops)
    footprints.valuesOf(polynomialOf(tripBound(*loop)), accesses.loops.at(loop), "");
  for (const Access &access : accesses.all)
    if (access.writes && access.array().space == Space::Scratch)
      for (const Polynomial &subscript : access.subscripts)
        footprints.valuesOf(subscript, access, "");
  return !mapping.solved && std::holds_alternative<Premises>(std::move(footprints).finish());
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
  std::set<Array> arrays = mapping->privatised;
  std::erase_if(arrays, [&](const Array &array) {
    return analysis::localBytesOf(array, site, context.target) > 0;
  });

  Expander expander(nest, band, arrays, accesses);
  Cuts cuts = cut(share(expander.withCopies()), Crossing::Expanded, site, context);
  const Nests writeBacks = expander.writeBacks();
  if (LeastGain * (cuts.time + context.analyses.time(writeBacks, site)) >
      context.analyses.time({nest}, site))
    return unchanged(nest);
  OrRefusal<Premises> proved = premisesOfCopying(nest, arrays, site, context);
  auto *premises = std::get_if<Premises>(&proved);
  if (!premises)
    return unchanged(nest);
  Nests nests = std::move(cuts.nests).apply(*premises);
  llvm::append_range(nests, writeBacks);
  if (!std::ranges::all_of(nests,
                           [&](const NestPtr &one) { return canBeBounded(one, site, context); }))
    return unchanged(nest);
  markCopied(*nest, arrays, site);
  return Proved(std::move(nests), std::move(*premises));
}

} // namespace

Outcome expand(SiteIR site, Context &context) {
  return forEachNest(site, [&](const NestPtr &nest) { return expandNest(nest, site, context); });
}

} // namespace looplift::transform
