// Computes the cells of a work array where they are read, if that is cheap.
//   for (j...) {
//     for (i...) sides[i] = u[j - 1][i] + u[j + 1][i];
//     for (i...) r[j][i] = sides[i - 1] + sides[i + 1];
//   }
// becomes a stencil over j and i with no buffer. If `sides` is read afterwards, a second nest fills
// it as the last iteration did.
#include "analysis/Work.h"
#include "normalize/Normalize.h"
#include "transform/Copies.h"
#include "transform/Pass.h"
#include "transform/Rewriting.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <array>

namespace looplift::transform {
namespace {

using namespace ir;
using analysis::Access;

/// A value of at most so many operations is computed at most so many times.
constexpr int MostOperations = 14;
constexpr double MostRepeats = 5;

/// The one statement that writes a work array, as a function of the cell.
class Producer {
public:
  Producer(const analysis::Accesses &accesses, const Access &write, const Stmt &scope)
      : accesses(accesses), write(write),
        own(std::ranges::find(write.context.loops, &scope) + 1, write.context.loops.end()),
        value(withoutTemporaries()) {}

  /// Whether its value is the same wherever in the iteration it is computed.
  [[nodiscard]] bool isSteady() const {
    return !own.empty() && write.context.exact && !anyOf(value, [&](Expr part) {
      if (part->op == Op::Load)
        return arrayOf(part).space != Space::Mirror || accesses.written.contains(arrayOf(part));
      return isStorage(part) && accesses.varies(part) &&
             llvm::none_of(write.context.loops,
                           [&](const Stmt *loop) { return loop->target == part; });
    });
  }

  [[nodiscard]] bool isCheap() const {
    return analysis::operationsIn(assign(write.load, value)) <= MostOperations;
  }

  /// Null if the subscripts do not tell which iteration has written the cell.
  [[nodiscard]] Expr valueOf(Expr load) const {
    const std::vector<Polynomial> subscripts = subscriptsOf(load);
    ExprMap counters;
    for (const auto [written, read] : llvm::zip(write.subscripts, subscripts)) {
      const Expr counter = accesses.soleCounter(written);
      const bool isOwn =
          llvm::any_of(own, [&](const Stmt *loop) { return loop->target == counter; });
      if (!isOwn && (written != read || accesses.varies(written)))
        return {};
      if (!isOwn)
        continue;
      const std::int64_t factor = written.coefficient({counter});
      const Polynomial scaled = read - (written - (Polynomial::atom(counter) * factor));
      if (!isSigned(counter->type) || !accesses.isPure(scaled) || scaled.content() % factor != 0 ||
          !counters.try_emplace(counter, scaled.dividedBy(factor).toExpr(counter->type)).second)
        return {};
    }
    return counters.size() == own.size() ? substitute(value, counters) : Expr();
  }

  [[nodiscard]] std::set<Array> sources() const {
    std::set<Array> arrays;
    forEachCell({assign(variable("", value->type), value)},
                [&](Expr cell) { arrays.insert(arrayOf(cell)); });
    return arrays;
  }

private:
  /// With the values of the scalars that plain statements in front of it have assigned.
  [[nodiscard]] Expr withoutTemporaries() const {
    ExprMap known;
    for (const Stmt &stmt : write.context.loops.back()->body) {
      if (&stmt == write.stmt)
        return substitute(stmt.value, known);
      if (stmt.kind == Stmt::Kind::Assign && stmt.target->op == Op::Variable)
        known[stmt.target] = substitute(stmt.value, known);
      else
        for (const Expr storage : effectsOf(stmt).assigned)
          known.erase(storage);
    }
    return write.stmt->value;
  }

  const analysis::Accesses &accesses;
  const Access &write;
  /// The loops that fill the array.
  Loops own;
  Expr value;
};

/// Gives the nest without the array, and adds to the nests that follow it. Null if it stays.
NestPtr without(const Array &array, const NestPtr &nest, Nests &after, Premises &premises,
                SiteIR &site, Context &context) {
  const analysis::Accesses &accesses = context.analyses.accesses(nest);
  const std::vector<const Access *> all = accesses.to(array);
  const Access &write = *all[0];
  if (array.space != Space::Mirror || all.size() < 2 || !write.writes || write.reduces() ||
      std::ranges::count_if(all, &Access::writes) > 1 || !write.context.conditions.empty())
    return nullptr;
  const Stmt *scope = analysis::innermostLoopRound(all);
  if (!scope)
    return nullptr;
  const Producer producer(accesses, write, *scope);
  double reads = 0;
  for (const Access *read : llvm::drop_begin(all)) {
    if (read->load->type != write.load->type || !producer.valueOf(read->load))
      return nullptr;
    reads += analysis::guessIterations(read->context.loops);
  }
  if (!producer.isSteady() || !producer.isCheap() ||
      reads > MostRepeats * analysis::guessIterations(write.context.loops))
    return nullptr;
  const std::optional<analysis::Filling> filling =
      context.analyses.workArrays(nest).copying(array, *scope);
  if (!filling)
    return nullptr;
  // Only where different subscripts name different cells has no later store replaced a value.
  std::array proofs{premisesOfCopying(nest, {array}, *filling, site, context),
                    premisesOfReading(nest, producer.sources(), site, context),
                    premisesOfReordering(nest, write.context.loops, boolean(true), site, context)};
  if (llvm::any_of(proofs,
                   [](const auto &proof) { return std::holds_alternative<Refusal>(proof); }))
    return nullptr;

  const auto valueOf = [&](Expr load) {
    return arrayOf(load) == array ? producer.valueOf(load) : Expr();
  };
  Nest changed = *nest;
  changed.body = expanded(nest->body, [&](const Stmt &original, Stmt stmt) {
    return &original == write.stmt ? Body() : Body{std::move(stmt)};
  });
  replaceLoads(changed.body, valueOf);
  normalize::removeDeadCode(changed.body, {});
  if (changed.body.empty())
    return nullptr;
  for (OrRefusal<Premises> &proof : proofs)
    premises.add(std::get<Premises>(std::move(proof)));
  changed.remarks.push_back(fmt::format("'{}' is computed where it is read", array.name()));
  llvm::append_range(after, afterLast(writeBacksOf(*nest, accesses, {array}, *scope, valueOf),
                                      *nest, loopsDownTo(*scope, accesses)));
  markCopied(*nest, {array}, *filling, site);
  for (const Array &source : producer.sources())
    site.arrays.at(source).isReread = true;
  return share(std::move(changed));
}

} // namespace

Outcome recompute(SiteIR site, Context &context) {
  return forEachNest(site, [&](NestPtr nest) -> NestOutcome {
    std::vector<Array> written;
    for (const Access &access : context.analyses.accesses(nest).all)
      if (access.writes && !llvm::is_contained(written, access.array()))
        written.push_back(access.array());
    Nests nests;
    Premises premises;
    for (const Array &array : written)
      if (const NestPtr changed = without(array, nest, nests, premises, site, context))
        nest = changed;
    nests.insert(nests.begin(), nest);
    return Proved(std::move(nests), std::move(premises));
  });
}

} // namespace looplift::transform
