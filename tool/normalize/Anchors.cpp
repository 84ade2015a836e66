// while (p < &row[image->width]) { *p = 0; p = &p[1]; }
// may change `image->width`, for all that its text shows. With the store to `start + (p - start)`,
// it is seen to stay in the array where `p` started, and the loop can be counted.
#include "ir/Address.h"
#include "ir/Polynomial.h"
#include "normalize/Passes.h"

#include <llvm/ADT/STLExtras.h>

namespace looplift::normalize {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

Expr anchored(Expr address, Expr start) {
  return index(start, binary(Op::Subtract, convert(Type::I64, address), convert(Type::I64, start)),
               constant(1));
}

/// Whether it holds a loop that is not counted, and that a value in memory ends.
bool waitsForMemory(const Stmt &outer) {
  bool found = false;
  forEachStmt(outer, [&](const Stmt &loop) {
    found = found || (loop.kind == Kind::Loop && llvm::any_of(loop.body, [](const Stmt &stmt) {
                        return stmt.kind == Kind::If && hasLoad(stmt.value) &&
                               stmt.body.size() == 1 && stmt.body[0].kind == Kind::Leave;
                      }));
  });
  return found;
}

/// The pointer and the loop's own copies of it, if the loop only moves them within their array.
ExprSet familyOf(Expr pointer, const Stmt &loop) {
  ExprSet declared;
  ExprSet family{pointer};
  forEachStmt(loop, [&](const Stmt &stmt) {
    if (stmt.kind == Kind::Declare)
      declared.insert(stmt.target);
    else if (stmt.kind == Kind::Assign && declared.contains(stmt.target) &&
             family.contains(baseOf(stmt.value)))
      family.insert(stmt.target);
  });
  bool strays = declared.contains(pointer);
  forEachStmt(loop, [&](const Stmt &stmt) {
    strays = strays || (stmt.kind == Kind::Assign && family.contains(stmt.target) &&
                        !family.contains(baseOf(stmt.value)));
  });
  return strays ? ExprSet() : family;
}

/// The loop moves a copy of the pointer, so that the pointer itself can be the anchor. Null if it
/// stores nothing through that.
Expr anchor(Expr pointer, Stmt &loop) {
  const ExprSet family = familyOf(pointer, loop);
  const Expr cursor = variable(pointer->name, Type::Pointer);
  Body changed{loop};
  substitute(changed, {{pointer, cursor}});
  bool stores = false;
  changeEachStmt(changed, [&](Stmt &stmt) {
    const Expr base = isStore(stmt) ? baseOf(stmt.target[0]) : Expr();
    if (!base || !family.contains(base == cursor ? pointer : base))
      return;
    stores = true;
    stmt.target = load(stmt.target->type, anchored(stmt.target[0], pointer));
  });
  if (!stores)
    return {};
  loop = std::move(changed[0]);
  return cursor;
}

} // namespace

bool anchorPointers(Body &body) {
  bool changed = false;
  Body result;
  for (Stmt &stmt : body) {
    if (!waitsForMemory(stmt)) {
      result.push_back(std::move(stmt));
      continue;
    }
    Body after;
    const Effects effects = effectsOf(stmt);
    for (const Expr pointer : effects.assigned)
      if (const Expr cursor = isLoop(stmt) && effects.left.empty() && pointer->op == Op::Variable &&
                                      pointer->type == Type::Pointer
                                  ? anchor(pointer, stmt)
                                  : Expr()) {
        append(result, {declare(cursor, stmt.where), assign(cursor, pointer, stmt.where)});
        after.push_back(assign(pointer, cursor, stmt.where));
        changed = true;
      }
    changed |= anchorPointers(stmt.body);
    changed |= anchorPointers(stmt.otherwise);
    result.push_back(std::move(stmt));
    append(result, std::move(after));
  }
  body = std::move(result);
  return changed;
}

void dropAnchors(Body &body) {
  changeEachStmt(body, [](Stmt &stmt) {
    if (!isStore(stmt))
      return;
    const Expr address = stmt.target[0];
    if (address->op != Op::Index || address[1]->op != Op::Subtract ||
        address[1][0]->op != Op::Convert || address[1][0][0]->type != Type::Pointer)
      return;
    if (const Expr plain = address[1][0][0]; address == anchored(plain, address[0]))
      stmt.target = load(stmt.target->type, plain);
  });
}

} // namespace looplift::normalize
