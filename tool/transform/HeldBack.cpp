#include "transform/HeldBack.h"

#include "analysis/Work.h"
#include "ir/Liveness.h"
#include "transform/Distribute.h"
#include "transform/Rewriting.h"

#include <llvm/ADT/STLExtras.h>

#include <limits>

namespace looplift::transform {
namespace {

using namespace ir;
using analysis::Mapping;

constexpr double ShortLoop = 9;
constexpr double LeastGain = 2;
/// Of a store and another access that may meet. Each is several questions for isl.
constexpr int MostPairs = 160;
/// With this share of the threads that a device can use, more do not pay for a second pass.
constexpr double FairShare = 1.0 / 16;

const Mapping *mappingOf(const NestPtr &nest, const SiteIR &site, Context &context) {
  return std::get_if<Mapping>(&context.analyses.mapping(nest, site));
}

bool isConditional(const Mapping &mapping, const Nest &nest) {
  return bothOf(nest.guard, mapping.condition) != nest.guard;
}

/// The one statement with effects, or null.
const Stmt *soleActor(const Body &list) {
  auto actors = llvm::make_filter_range(list, [](const Stmt &stmt) {
    const Effects effects = effectsOf(stmt);
    return !effects.stored.empty() || !effects.reduced.empty();
  });
  return llvm::hasSingleElement(actors) ? &*actors.begin() : nullptr;
}

/// The long loops round all of the nest's effects, outermost first.
Loops longLoopsOf(const Nest &nest) {
  Loops loops;
  for (const Stmt *stmt = soleActor(nest.body); stmt && stmt->kind == Stmt::Kind::For;
       stmt = soleActor(stmt->body))
    if (analysis::guessTrips(*stmt) >= ShortLoop)
      loops.push_back(stmt);
  return loops;
}

bool hasFewPairs(const analysis::Accesses &accesses) {
  int pairs = 0;
  for (const analysis::Access &write : accesses.all)
    for (const analysis::Access &other : accesses.all)
      if (write.writes && mayConflict(write, other) && ++pairs > MostPairs)
        return false;
  return true;
}

/// The conditions of copies between walls, or between rows and planes of a flat array, hardly ever
/// fail. And a result cannot come from either of two nests.
bool deservesSecondVersion(const Nest &nest, Expr condition) {
  bool computes = false;
  forEachStmt(nest.body, [&](const Stmt &stmt) {
    computes = computes || (isStore(stmt) && stmt.value->op != Op::Load && hasLoad(stmt.value));
  });
  return computes && resultsOf(nest).empty() && !anyOf(condition, [](Expr part) {
           return part->op == Op::Multiply && !asInteger(part[0]) && !asInteger(part[1]);
         });
}

NestPtr onlyIf(Expr condition, Nest nest) {
  nest.guard = bothOf(nest.guard, condition);
  return share(std::move(nest));
}

} // namespace

const Stmt *heldBackLoop(const NestPtr &nest, const SiteIR &site, Context &context) {
  const Mapping *mapping = mappingOf(nest, site, context);
  const bool isPlain = mapping && !mapping->solved && !isConditional(*mapping, *nest);
  if (isPlain && mapping->loops.size() >= context.target.axes)
    return nullptr;
  for (const Stmt *loop : longLoopsOf(*nest))
    if (!isPlain || !llvm::is_contained(mapping->loops, loop))
      return effectsOf(loop->body).left.empty() ? loop : nullptr;
  return nullptr;
}

bool handsOnScalars(const NestPtr &nest) {
  return llvm::any_of(longLoopsOf(*nest),
                      [&](const Stmt *loop) { return !carriedBy(*loop, *nest).empty(); });
}

ExprSet carriedBy(const Stmt &loop, const Nest &nest) {
  const Liveness liveness(nest.body, {});
  ExprSet carried = effectsOf(loop.body).assigned;
  std::erase_if(carried, [&](Expr storage) { return !liveness.atHead(loop).contains(storage); });
  return carried;
}

Body withoutEffects(const Body &body) {
  return expanded(body, [](const Stmt &, Stmt stmt) {
    const bool acts =
        isStore(stmt) || stmt.kind == Stmt::Kind::Reduce || stmt.kind == Stmt::Kind::Require;
    return acts ? Body() : Body{std::move(stmt)};
  });
}

double timeIfFreed(const Nests &nests, const Stmt &loop, const SiteIR &site, Context &context) {
  const auto isFreed = [&](const NestPtr &nest) {
    const Mapping *mapping = mappingOf(nest, site, context);
    if (!mapping || mapping->solved || isConditional(*mapping, *nest))
      return false;
    const Stmt *held = heldBackLoop(nest, site, context);
    return !held || held->where != loop.where;
  };
  return llvm::all_of(nests, isFreed) ? context.analyses.time(nests, site)
                                      : std::numeric_limits<double>::infinity();
}

bool HeldBack::maySplit() const {
  const Mapping *mapping = mappingOf(nest, site, context);
  return (!mapping || isConditional(*mapping, *nest) || mapping->solved ||
          analysis::guessIterations(mapping->loops) < FairShare * context.target.mostThreads) &&
         llvm::all_of(accesses().all,
                      [&](const analysis::Access &access) {
                        return !access.writes || mentions(access.load, loop.target);
                      }) &&
         !nest->firstMatch && hasFewPairs(accesses());
}

bool HeldBack::isBeatenBy(const Nests &nests) const {
  const Mapping *mapping = mappingOf(nest, site, context);
  const double now = !mapping || isConditional(*mapping, *nest)
                         ? std::numeric_limits<double>::infinity()
                         : context.analyses.time({nest}, site);
  return LeastGain * timeIfFreed(nests, loop, site, context) < now &&
         llvm::all_of(nests, [&](const NestPtr &one) { return canBeBounded(one, site, context); });
}

Outcome replaceHeldBack(SiteIR &site, Context &context,
                        llvm::function_ref<Replacement(const HeldBack &)> replace) {
  return forEachNest(site, [&](const NestPtr &nest) -> NestOutcome {
    const Stmt *loop = heldBackLoop(nest, site, context);
    if (!loop)
      return unchanged(nest);
    const Mapping *mapping = mappingOf(nest, site, context);
    if (!mapping || !isConditional(*mapping, *nest)) {
      Replacement found = replace({nest, *loop, mapping == nullptr, site, context});
      return found ? NestOutcome(std::move(*found)) : unchanged(nest);
    }
    if (!deservesSecondVersion(*nest, mapping->condition))
      return unchanged(nest);
    const NestPtr rest = onlyIf(unary(Op::Not, mapping->condition), *nest);
    loop = heldBackLoop(rest, site, context);
    Replacement found = loop ? replace({rest, *loop, true, site, context}) : std::nullopt;
    if (!found)
      return unchanged(nest);
    Premises premises;
    Nests both = std::move(*found).apply(premises);
    both.push_back(onlyIf(mapping->condition, *nest));
    return Proved(std::move(both), std::move(premises));
  });
}

} // namespace looplift::transform
