// int lo[2]; lo[0] = 1; lo[1] = n; for i in [lo[0], lo[1]) ...
// int lo_0; int lo_1; lo_0 = 1; lo_1 = n; for i in [lo_0, lo_1) ...
// The launch code can give a nest variables, but no local array.
#include "ir/site/Nest.h"
#include "normalize/Passes.h"

#include <llvm/ADT/STLExtras.h>

namespace looplift::normalize {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

/// As many as a grid has axes.
constexpr std::int64_t MostTrips = 4;

/// In a loop, the user's own arrays are left to the passes. The others hold lanes or subscripts.
bool maySplit(Expr storage, bool isInLoop) {
  return storage->op == Op::Array && (!isInLoop || storage->name.empty());
}

bool onlyFillsLocals(const Body &body, bool isInLoop) {
  const Effects effects = effectsOf(body);
  return effects.stored.empty() &&
         llvm::any_of(effects.assigned, [&](Expr storage) { return maySplit(storage, isInLoop); });
}

bool isShortFill(const Stmt &loop, bool isInLoop) {
  return loop.kind == Kind::For && asInteger(loop.value) && !hasLoop(loop.body) &&
         asInteger(tripCount(loop)).value_or(INT64_MAX) <= MostTrips &&
         (!isInLoop || loop.target->name.empty()) && onlyFillsLocals(loop.body, isInLoop);
}

/// The few trips of `for (n = 2; n > 0; n /= 2)`, by which a library folds an array of lanes.
std::optional<Body> unrolledFold(const Stmt &start, const Stmt &loop) {
  if (loop.kind != Kind::Loop || loop.body.size() < 3 || start.kind != Kind::Assign ||
      start.target->op != Op::Variable || !asInteger(start.value))
    return std::nullopt;
  const Expr counter = start.target;
  const Stmt &test = loop.body.front();
  const Stmt &step = loop.body.back();
  const Stmt trip{
      .kind = Kind::For, .target = counter, .body = {loop.body.begin() + 1, loop.body.end() - 1}};
  const Effects effects = effectsOf(trip.body);
  if (test.kind != Kind::If || test.body.size() != 1 || test.body[0].kind != Kind::Leave ||
      test.body[0].label != loop.label || !test.otherwise.empty() || step.kind != Kind::Assign ||
      step.target != counter || effects.assigned.contains(counter) || !effects.left.empty() ||
      !onlyFillsLocals(trip.body, true))
    return std::nullopt;
  Body all;
  Expr value = start.value;
  for (std::int64_t done = 0; done <= MostTrips && asInteger(value); ++done) {
    const Expr ends = substitute(test.value, {{counter, value}});
    if (ends == boolean(true)) {
      all.push_back(assign(counter, value, step.where));
      return all;
    }
    if (ends != boolean(false))
      break;
    append(all, iterationAt(trip, value));
    value = substitute(step.value, {{counter, value}});
  }
  return std::nullopt;
}

/// Adds the arrays that may be split, once the short loops that set them are unrolled.
void findArrays(Body &body, bool isInLoop, ExprSet &arrays) {
  Body flat;
  for (Stmt &stmt : body)
    if (isShortFill(stmt, isInLoop))
      append(flat, unrolled(stmt));
    else if (auto trips = flat.empty() ? std::nullopt : unrolledFold(flat.back(), stmt))
      append(flat, std::move(*trips));
    else
      flat.push_back(std::move(stmt));
  body = std::move(flat);
  for (Stmt &stmt : body) {
    if (stmt.kind == Kind::Assign && stmt.target->op == Op::Element &&
        maySplit(stmt.target[0], isInLoop))
      arrays.insert(stmt.target[0]);
    findArrays(stmt.body, isInLoop || isLoop(stmt), arrays);
    findArrays(stmt.otherwise, isInLoop, arrays);
  }
}

} // namespace

void splitArrays(Body &body) {
  ExprSet arrays;
  findArrays(body, false, arrays);
  if (arrays.empty())
    return;
  ExprSet elements;
  forEachStmt(body, [&](const Stmt &stmt) {
    for (const Expr root : {stmt.target, stmt.value, stmt.limit})
      if (root)
        explore(root, [&](Expr part) {
          if (part->op == Op::Element && asInteger(part[1]))
            elements.insert(part);
          else if (part->op == Op::Element)
            arrays.erase(part[0]);
          return true;
        });
  });
  std::map<Expr, std::map<std::int64_t, Expr>> cells;
  ExprMap variables;
  for (const Expr element : elements) {
    if (!arrays.contains(element[0]))
      continue;
    const std::string &name = element[0]->name;
    const std::int64_t at = element[1]->integer;
    Expr &cell = cells[element[0]][at];
    if (!cell)
      cell = variable(name.empty() ? "" : name + "_" + std::to_string(at), element->type);
    variables[element] = cell;
  }
  substitute(body, variables);
  body = expanded(body, [&](const Stmt &, Stmt stmt) {
    if (stmt.kind != Kind::Declare || !arrays.contains(stmt.target))
      return Body{std::move(stmt)};
    Body declarations;
    for (const auto &[at, cell] : cells[stmt.target])
      declarations.push_back(declare(cell, stmt.where));
    return declarations;
  });
}

} // namespace looplift::normalize
