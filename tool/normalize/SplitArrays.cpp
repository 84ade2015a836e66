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

bool onlyFillsLocals(const Stmt &loop) {
  if (loop.kind != Kind::For || !asInteger(loop.value) || hasLoop(loop.body) ||
      asInteger(tripCount(loop)).value_or(INT64_MAX) > MostTrips)
    return false;
  const Effects effects = effectsOf(loop.body);
  return effects.stored.empty() &&
         llvm::any_of(effects.assigned, [](Expr storage) { return storage->op == Op::Array; });
}

/// Adds the arrays that are set outside all loops, once short ones are unrolled.
void findArrays(Body &body, ExprSet &arrays) {
  Body flat;
  for (Stmt &stmt : body)
    append(flat, onlyFillsLocals(stmt) ? unrolled(stmt) : Body{std::move(stmt)});
  body = std::move(flat);
  for (Stmt &stmt : body)
    if (stmt.kind == Kind::Assign && stmt.target->op == Op::Element) {
      arrays.insert(stmt.target[0]);
    } else if (!isLoop(stmt)) {
      findArrays(stmt.body, arrays);
      findArrays(stmt.otherwise, arrays);
    }
}

} // namespace

void splitArrays(Body &body) {
  ExprSet arrays;
  findArrays(body, arrays);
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
