#include "transform/WrapAround.h"

#include "analysis/Work.h"
#include "ir/Liveness.h"
#include "ir/Wording.h"
#include "normalize/Normalize.h"
#include "transform/Copies.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace looplift::transform {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

constexpr std::size_t MostLevels = 8;
/// More are not computed again.
constexpr int MostOperations = 400;

/// What the iteration before does for the scalars, then the one before that, and so on until
/// nothing older is needed. Empty if that never ends.
std::vector<Body> stepsBefore(const Stmt &loop, ExprSet needed) {
  if (llvm::any_of(needed, [](Expr storage) { return storage->op != Op::Variable; }))
    return {};
  const Body scalars = withoutEffects(loop.body);
  std::vector<Body> steps;
  while (!needed.empty()) {
    if (steps.size() == MostLevels)
      return {};
    normalize::removeDeadCode(steps.emplace_back(scalars), needed);
    needed = Liveness(scalars, needed).atStart();
  }
  return steps;
}

/// The nest in which `change` has been given the loop, and what the scalars are when that starts.
Nest withLoop(const HeldBack &held, const ExprSet &carried, std::string_view remark,
              llvm::function_ref<void(Stmt &, const ExprMap &)> change) {
  Nest nest = *held.nest;
  nest.body = expanded(held.nest->body, [&](const Stmt &original, Stmt stmt) {
    if (&original != &held.loop)
      return Body{std::move(stmt)};
    Body result;
    ExprMap first;
    for (const Expr scalar : carried)
      if (&original == held.nest->body.data() && nest.initial.contains(scalar))
        first[scalar] = nest.initial.at(scalar);
      else
        result.push_back(assign(first[scalar] = variable(scalar->name + "_first", scalar->type),
                                scalar, stmt.where));
    change(stmt, first);
    result.push_back(std::move(stmt));
    return result;
  });
  for (const Expr scalar : carried)
    nest.remarks.push_back(fmt::format("{} {}", quoteForUser(scalar).value_or("a value"), remark));
  return nest;
}

Expr counterBefore(const Stmt &loop, std::int64_t iterations) {
  return binary(Op::Subtract, loop.target, integer(loop.target->type, iterations * loop.step));
}

Expr comesAfter(const Stmt &loop, std::int64_t iterations) {
  return binary(Op::GreaterEqual, iterationOf(loop), constant(iterations));
}

/// Whether a later iteration gets the same from it, safely though a Require may have failed since.
bool canRepeat(const Body &step, const HeldBack &held) {
  const analysis::Accesses &accesses = held.accesses();
  const bool mayStop = hasRequire(held.loop.body);
  bool can = !hasLoop(step);
  forEachCell(step, [&](Expr cell) {
    can = can && arrayOf(cell).space == Space::Mirror &&
          !accesses.written.contains(arrayOf(cell)) && (!mayStop || accesses.isPure(cell[0]));
  });
  forEachStmt(step, [&](const Stmt &stmt) {
    can = can && (!mayStop || llvm::all_of(operandsOf(stmt), analysis::takesAnyValues));
  });
  return can;
}

Replacement computeAgain(const HeldBack &held) {
  const ExprSet carried = carriedBy(held.loop, *held.nest);
  const std::vector<Body> steps = stepsBefore(held.loop, carried);
  Body all;
  for (const Body &step : steps)
    append(all, step);
  if (steps.empty() || !canRepeat(all, held) || analysis::operationsIn(all) > MostOperations ||
      !held.accesses().isPure(held.loop.value))
    return std::nullopt;

  const auto change = [&](Stmt &loop, const ExprMap &first) {
    Body body;
    for (const auto &[scalar, value] : first)
      body.push_back(assign(scalar, value, loop.where));
    for (std::int64_t back = std::ssize(steps); back > 0; --back) {
      const Stmt earlier{.kind = Kind::For, .target = loop.target, .body = steps[back - 1]};
      body.push_back(branch(comesAfter(loop, back),
                            normalize::iterationAt(earlier, counterBefore(loop, back)), {},
                            loop.where));
    }
    loop.body.insert(loop.body.begin(), body.begin(), body.end());
  };
  Nest changed = withLoop(held, carried, "is computed again by the next iteration", change);
  normalize::removeDeadCode(changed.body, {});
  const Nests nests{share(std::move(changed))};
  if (!held.isBeatenBy(nests))
    return std::nullopt;
  std::set<Array> sources;
  forEachCell(all, [&](Expr cell) { sources.insert(arrayOf(cell)); });
  OrRefusal<Premises> premises = premisesOfReading(held.nest, sources, held.site, held.context);
  if (std::holds_alternative<Refusal>(premises))
    return std::nullopt;
  for (const Array &source : sources)
    held.site.arrays.at(source).isReread = true;
  return Proved(nests, std::get<Premises>(std::move(premises)));
}

} // namespace

NestPtr withScalarsInCells(const HeldBack &held) {
  const ExprSet carried = carriedBy(held.loop, *held.nest);
  if (carried.empty())
    return held.nest;
  if (stepsBefore(held.loop, carried).empty() || !held.accesses().isPure(held.loop.value))
    return nullptr;
  const Loops loops = loopsDownTo(held.loop, held.accesses());
  const auto change = [&](Stmt &loop, const ExprMap &first) {
    for (const auto &[scalar, value] : first) {
      const Expr cell = cellForScalar(scalar, loops);
      const Expr previous = substitute(cell, {{loop.target, counterBefore(loop, 1)}});
      loop.body.insert(loop.body.begin(),
                       assign(scalar, select(comesAfter(loop, 1), previous, value), loop.where));
      loop.body.push_back(assign(cell, scalar, loop.where));
    }
  };
  return share(withLoop(held, carried, "is kept for each iteration", change));
}

Outcome unwrapScalars(SiteIR site, Context &context) {
  if (llvm::none_of(site.nests(), handsOnScalars))
    return site;
  return replaceHeldBack(site, context, computeAgain);
}

} // namespace looplift::transform
