#include "analysis/Stretches.h"

#include "analysis/Ends.h"
#include "ir/Buffer.h"
#include "ir/Interval.h"
#include "ir/site/Nest.h"

#include <fmt/format.h>

#include <algorithm>

namespace looplift::analysis {
namespace {

using namespace ir;

/// The loop, with variables for its bounds.
Stmt withNamedBounds(const Stmt &loop, const char *first, const char *limit) {
  Stmt named = loop;
  named.value = variable(loop.target->name + first, loop.target->type);
  named.limit = variable(loop.target->name + limit, loop.target->type);
  return named;
}

Stmt ifItRuns(const Stmt &loop, Body body) {
  return branch(withinLimit(loop, loop.value), std::move(body));
}

/// The values that an expression takes in a loop that runs. They must be linear
/// in the counter, or in the cells of one stretch of an array.
std::optional<Interval> valuesIn(const Stmt &loop, Expr value) {
  const Polynomial whole = polynomialOf(value);
  const auto uses = [&](Expr atom) { return mentions(atom, loop.target); };
  const Polynomial moving = whole.termsWith(uses);
  if (moving.isZero())
    return mentions(value, loop.target) ? std::nullopt : std::optional(Interval::only(value));
  const auto &[monomial, factor] = *moving.terms().begin();
  if (moving.terms().size() > 1 || monomial.size() > 1)
    return {};
  const auto at = [&](Expr expr, Expr counter) {
    return substitute(expr, {{loop.target, counter}});
  };
  if (monomial[0] == loop.target)
    return Interval::only(at(value, loop.value)).hull(Interval::only(at(value, lastCounter(loop))));
  const Expr cell = monomial[0];
  if (cell->op != Op::Load ||
      byteOf(cell).termsWith(uses) != Polynomial({loop.target}, sizeOf(cell->type)) ||
      std::any_of(cell[0]->operands.begin(),
                  cell[0]->operands.begin() + static_cast<std::ptrdiff_t>(bufferOf(cell).rows),
                  uses))
    return {};
  const Interval cells = Interval::ofCells(at(cell, loop.value), tripBound(loop));
  return cells * Interval::only(constant(factor)) + Interval::only((whole - moving).toExpr());
}

bool isWidening(const Stmt &stmt) {
  return stmt.kind == Stmt::Kind::Assign && intervalOpOf(stmt.value) == IntervalOp::Hull &&
         stmt.value[0] == stmt.target;
}

/// Moves the notes that the loop's ends settle behind it, where its Requires have held.
Body withoutLinearNotes(Stmt loop) {
  const Expr counter = loop.target;
  const auto suffices = [&](const Stmt &note) {
    if (isWidening(note))
      return isLinearIn(note.value[1], counter);
    if (note.kind != Stmt::Kind::Visit || note.limit)
      return false;
    const auto rows = std::span(note.target[0]->operands).first(bufferOf(note.target).rows);
    return isLinearIn(byteOf(note.target).toExpr(), counter) &&
           std::ranges::none_of(rows, [&](Expr row) { return mentions(row, counter); });
  };
  Body kept;
  Body moved;
  for (const Stmt &stmt : loop.body) {
    const std::optional<Body> ends = atEnds(stmt, loop, suffices);
    if (!ends)
      kept.push_back(stmt);
    for (const Stmt &note : ends.value_or(Body()))
      if (std::ranges::count(moved, note) == 0)
        moved.push_back(note);
  }
  // A loop that looks through a list as well is a stretch, which can be joined to the next.
  if (moved.empty() || (!kept.empty() && std::ranges::all_of(loop.body, isWidening)))
    return {std::move(loop)};
  const Stmt ends = ifItRuns(loop, std::move(moved));
  loop.body = std::move(kept);
  return loop.body.empty() ? Body{ends} : Body{std::move(loop), ends};
}

class Joiner {
public:
  explicit Joiner(const Body &body) : assigned(effectsOf(body).assigned) {}

  /// Replaces a loop that only widens slots. What depends on nothing but its counter is put off
  /// until the stretch is known to have ended.
  void replace(Stmt &loop) {
    if (loop.kind != Stmt::Kind::For || loop.step != 1 ||
        !std::ranges::all_of(loop.body, isWidening))
      return;
    const Stmt own = withNamedBounds(loop, "_first", "_limit");
    const Stmt joined = withNamedBounds(loop, "_since", "_until");
    ExprSet others = assigned;
    others.erase(loop.target);
    Body now;
    Body later;
    for (const Stmt &stmt : loop.body) {
      const bool waits = !mentionsAny(stmt.value[1], others);
      const std::optional<Interval> values = valuesIn(waits ? joined : own, stmt.value[1]);
      if (!values)
        return;
      (waits ? later : now)
          .push_back(assign(stmt.target, withOperands(stmt.value, {stmt.target, values->code()})));
    }
    if (!later.empty()) {
      for (const Expr bound : {joined.value, joined.limit})
        prologue.push_back(assign(bound, zero(bound->type)));
      epilogue.push_back(ifItRuns(joined, std::move(later)));
      now.push_back(branch(binary(Op::NotEqual, own.value, joined.limit),
                           {epilogue.back(), assign(joined.value, own.value)}));
      now.push_back(assign(joined.limit, own.limit));
    }
    loop = block(newLabel(), {assign(own.value, loop.value), assign(own.limit, loop.limit),
                              ifItRuns(own, std::move(now))});
  }

  Body prologue;
  Body epilogue;

private:
  ExprSet assigned;
};

} // namespace

void joinStretches(Body &body) {
  body = expanded(body, [](const Stmt &, Stmt stmt) {
    const bool runsToEnd = stmt.kind == Stmt::Kind::For && effectsOf(stmt.body).left.empty();
    return runsToEnd ? withoutLinearNotes(std::move(stmt)) : Body{std::move(stmt)};
  });
  Joiner joiner(body);
  forEachBody(body, [&](Body &list) {
    for (Stmt &stmt : list)
      joiner.replace(stmt);
  });
  body.insert(body.begin(), joiner.prologue.begin(), joiner.prologue.end());
  append(body, std::move(joiner.epilogue));
}

} // namespace looplift::analysis
