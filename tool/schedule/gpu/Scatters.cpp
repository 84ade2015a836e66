#include "schedule/gpu/Scatters.h"

#include "analysis/Work.h"
#include "ir/Fold.h"

#include <algorithm>

namespace looplift::gpu {
namespace {

using namespace ir;

/// The runtime's mostScatteredArrays.
constexpr std::size_t MostArrays = 16;

/// The one that takes the addition from now on.
Scatter &scatterFor(const Stmt &addition, std::vector<Scatter> &scatters) {
  auto found = llvm::find_if(scatters, [&](const Scatter &one) { return one.takes(addition); });
  if (found != scatters.end())
    return *found;
  const Array &array = arrayOf(addition.target);
  found = llvm::find_if(scatters, [&](const Scatter &one) {
    return one.cell == addition.target->type && one.addend == addition.value->type &&
           one.arrays.size() < MostArrays;
  });
  Scatter &scatter = found != scatters.end()
                         ? *found
                         : scatters.emplace_back(Scatter{.cell = addition.target->type,
                                                         .addend = addition.value->type,
                                                         .slot = variable("slot", Type::I64)});
  scatter.arrays.push_back(array);
  return scatter;
}

/// The two sides may round differently.
bool isSettledByHost(Expr condition, const analysis::Variance &variance) {
  return !variance.varies(condition) && analysis::takesAnyValues(condition) &&
         !anyOf(condition, [](Expr part) { return isFloat(part->type); });
}

/// `each` gets a thread's slots, for the variable of each scatter. An arm that no thread takes has
/// none.
void countAdditions(const Body &body, const Polynomial &times, const analysis::Variance &variance,
                    std::vector<Scatter> &scatters, std::map<Expr, Polynomial> &each) {
  for (const Stmt &stmt : body) {
    if (isOrderedAddition(stmt)) {
      Polynomial &slots = each[scatterFor(stmt, scatters).slot];
      slots = stmt.limit ? Polynomial::atom(stmt.limit) : slots + times;
    }
    Polynomial then = 1;
    Polynomial otherwise = 1;
    if (stmt.kind == Stmt::Kind::For && !stmt.isParallel())
      then = polynomialOf(tripCount(stmt));
    if (stmt.kind == Stmt::Kind::If && isSettledByHost(stmt.value, variance)) {
      then = Polynomial::atom(select(stmt.value, constant(1), constant(0)));
      otherwise = 1 - then;
    }
    countAdditions(stmt.body, times * then, variance, scatters, each);
    countAdditions(stmt.otherwise, times * otherwise, variance, scatters, each);
  }
}

/// Whether the arrays are flat, and only the scatter uses them.
bool mayOverlap(const Scatter &scatter, const Nest &own, const SiteIR &site) {
  bool alone = scatter.arrays.size() > 1 && llvm::all_of(scatter.arrays, [&](const Array &array) {
                 return array.tables.empty() && array.space == Space::Mirror &&
                        !site.arrays.at(array).structs;
               });
  const auto note = [&](Expr part) {
    alone = alone && (part->op != Op::Load || !llvm::is_contained(scatter.arrays, arrayOf(part)));
    return false;
  };
  for (const NestPtr &nest : site.nests())
    forEachStmt(nest->body, [&](const Stmt &stmt) {
      for (const Expr operand : operandsOf(stmt))
        anyOf(operand, note);
      if (isStore(stmt) && (nest.get() != &own || !isOrderedAddition(stmt) || !scatter.takes(stmt)))
        note(stmt.target);
    });
  return alone;
}

} // namespace

Body addScatters(const Nest &nest, Expr rank, const Polynomial &threads, const SiteIR &site,
                 Launch &launch) {
  std::map<Expr, Polynomial> each;
  countAdditions(nest.body, 1, analysis::Variance(nest.body), launch.scatters, each);
  Body start;
  for (Scatter &scatter : launch.scatters) {
    const Polynomial &slots = each.at(scatter.slot);
    scatter.slots = binary(Op::Multiply, convert(Type::F64, threads.toExpr()),
                           convert(Type::F64, slots.toExpr()));
    // Results other than ordered sums are those of the whole box.
    if (llvm::all_of(resultsOf(nest), [](const Stmt *result) { return isOrderedSum(*result); }))
      scatter.sliceAxis = parallelLoopsOf(nest).front()->schedule.axis;
    scatter.mayOverlap = mayOverlap(scatter, nest, site);
    start.push_back(assign(scatter.slot, (Polynomial::atom(rank) * slots).toExpr()));
  }
  return start;
}

Body withNextSlot(Stmt addition, const Launch &launch) {
  const Expr slot =
      llvm::find_if(launch.scatters, [&](const Scatter &one) { return one.takes(addition); })->slot;
  addition.limit = {};
  return {std::move(addition), assign(slot, binary(Op::Add, slot, constant(1)))};
}

} // namespace looplift::gpu
