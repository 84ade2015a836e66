#include "ir/Liveness.h"

#include "ir/Effort.h"

#include <ranges>

namespace looplift::ir {

Liveness::Liveness(const Body &body, const ExprSet &liveAtEnd, ExprSet watched)
    : watched(std::move(watched)) {
  forEachStmt(body, [&](const Stmt &stmt) {
    if (const Expr set = storageSetBy(stmt))
      tracked.insert(set);
  });
  for (const Expr storage : liveAtEnd)
    if (tracked.contains(storage))
      start.insert(storage);
  pass(body, start);
}

bool Liveness::pass(const Body &body, ExprSet &live) {
  bool matters = false;
  for (const auto &stmt : std::views::reverse(body))
    matters |= pass(stmt, live);
  return matters;
}

bool Liveness::passLoop(const Stmt &loop, ExprSet &live) {
  const bool counted = loop.kind == Stmt::Kind::For;
  // What an earlier visit found still holds, which keeps nested loops from multiplying the passes.
  ExprSet &atHead = head[&loop];
  bool matters = false;
  for (bool changed = true; changed;) {
    ExprSet next = atHead;
    if (counted) {
      next.erase(loop.target);
      next.insert(live.begin(), live.end());
    }
    matters = pass(loop.body, next);
    const std::size_t before = atHead.size();
    atHead.insert(next.begin(), next.end());
    changed = atHead.size() != before;
  }
  if (!counted)
    live.clear();
  live.insert(atHead.begin(), atHead.end());
  live.erase(loop.target);
  return matters;
}

bool Liveness::pass(const Stmt &stmt, ExprSet &live) {
  if (openLoops == 0 || (stmt.kind != Stmt::Kind::Assign && stmt.kind != Stmt::Kind::Declare)) {
    spend(2 * live.size());
    afterStmt[&stmt] = live;
  }
  bool matters = true;
  switch (stmt.kind) {
  case Stmt::Kind::Declare:
    live.erase(stmt.target);
    return false;
  case Stmt::Kind::Assign:
    matters = isStore(stmt) || live.contains(storageSetBy(stmt)) || watched.contains(stmt.target);
    live.erase(stmt.target);
    break;
  case Stmt::Kind::If: {
    ExprSet other = live;
    matters = pass(stmt.body, live);
    matters |= pass(stmt.otherwise, other);
    live.merge(other);
    break;
  }
  case Stmt::Kind::Block:
    afterLabel[stmt.label] = live;
    matters = pass(stmt.body, live);
    break;
  case Stmt::Kind::Loop:
    afterLabel[stmt.label] = live;
    [[fallthrough]];
  case Stmt::Kind::For:
    ++openLoops;
    matters = passLoop(stmt, live);
    --openLoops;
    break;
  case Stmt::Kind::Leave:
    live = afterLabel[stmt.label];
    break;
  case Stmt::Kind::Reduce: {
    ExprSet skipped = live;
    pass(stmt.body, live);
    live.merge(skipped);
    break;
  }
  case Stmt::Kind::Require:
  case Stmt::Kind::Visit:
    break;
  }
  if (!matters)
    return false;
  needed.insert(&stmt);
  for (const Expr operand : operandsOf(stmt))
    explore(operand, [&](Expr part) {
      if (isStorage(part) && tracked.contains(part))
        live.insert(part);
      return true;
    });
  return true;
}

} // namespace looplift::ir
