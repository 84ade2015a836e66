#include "ir/site/Nest.h"

#include <llvm/ADT/SetVector.h>

#include <algorithm>

namespace looplift::ir {

Body expanded(const Body &body, llvm::function_ref<Body(const Stmt &, Stmt)> change) {
  Body result;
  for (const Stmt &stmt : body) {
    Stmt copy = stmt;
    copy.body = expanded(stmt.body, change);
    copy.otherwise = expanded(stmt.otherwise, change);
    append(result, change(stmt, std::move(copy)));
  }
  return result;
}

Nest rewritten(const Nest &nest, llvm::function_ref<void(const Stmt &, Stmt &)> change) {
  Nest copy = nest;
  const auto walk = [&](const auto &self, const Body &from, Body &to) -> void {
    for (std::size_t at = 0; at < from.size(); ++at) {
      self(self, from[at].body, to[at].body);
      self(self, from[at].otherwise, to[at].otherwise);
      change(from[at], to[at]);
    }
  };
  walk(walk, nest.body, copy.body);
  return copy;
}

Loops parallelLoopsOf(const Nest &nest) {
  Loops loops;
  forEachStmt(nest.body, [&](const Stmt &stmt) {
    if (stmt.isParallel())
      loops.push_back(&stmt);
  });
  return loops;
}

Loops axesOf(const Nest &nest) {
  Loops loops = parallelLoopsOf(nest);
  std::ranges::sort(loops, {}, [](const Stmt *loop) { return loop->schedule.axis; });
  return loops;
}

const Stmt *wavesOf(const Nest &nest) {
  return nest.body.front().schedule.kind == Schedule::Kind::Waves ? nest.body.data() : nullptr;
}

bool isBox(const Nest &nest) {
  return !wavesOf(nest) && std::ranges::none_of(parallelLoopsOf(nest), [](const Stmt *loop) {
    return static_cast<bool>(loop->schedule.mostTrips);
  });
}

std::vector<const Stmt *> resultsOf(const Nest &nest) {
  std::vector<const Stmt *> results;
  ExprSet seen;
  forEachStmt(nest.body, [&](const Stmt &stmt) {
    if (actionOf(stmt) != Action::Accumulates || !seen.insert(stmt.target).second)
      return;
    results.push_back(&stmt);
    for (const Stmt &companion : stmt.body)
      seen.insert(companion.target);
  });
  return results;
}

bool reducesInOrder(const Body &body) {
  bool found = false;
  forEachStmt(body, [&](const Stmt &stmt) {
    found = found ||
            (stmt.kind == Stmt::Kind::Reduce && stmt.reduction.order == Reduction::Order::Source);
  });
  return found;
}

bool ordersByThread(const Body &body) {
  bool found = false;
  forEachStmt(body, [&](const Stmt &stmt) {
    found = found || (stmt.kind == Stmt::Kind::Reduce &&
                      stmt.reduction.order == Reduction::Order::Source && !isOrderedSum(stmt));
  });
  return found;
}

bool isOrderedAddition(const Stmt &stmt) {
  return stmt.kind == Stmt::Kind::Reduce && isStore(stmt) &&
         stmt.reduction.order == Reduction::Order::Source;
}

bool isOrderedSum(const Stmt &stmt) {
  return stmt.kind == Stmt::Kind::Reduce && !isStore(stmt) &&
         stmt.reduction.kind == Reduction::Kind::Fold &&
         stmt.reduction.order == Reduction::Order::Source;
}

std::vector<const Buffer *> buffersOf(const Body &body) {
  llvm::SetVector<const Buffer *, std::vector<const Buffer *>> buffers;
  forEachStmt(body, [&](const Stmt &stmt) {
    for (const Expr root : {stmt.value, stmt.limit, stmt.target})
      if (root)
        explore(root, [&](Expr part) {
          if (part->op == Op::Cell)
            buffers.insert(part->buffer);
          return true;
        });
  });
  return buffers.takeVector();
}

bool usesScratch(const Body &body) {
  return std::ranges::any_of(
      buffersOf(body), [](const Buffer *buffer) { return buffer->array.space == Space::Scratch; });
}

ExprSet parametersOf(const Body &body) {
  Effects effects = effectsOf(body);
  for (const Buffer *buffer : buffersOf(body))
    for (const Polynomial &stride : buffer->strides)
      addStorage(stride.toExpr(), effects.read);
  std::erase_if(effects.read, [&](Expr read) {
    return effects.assigned.contains(read) || effects.reduced.contains(read);
  });
  return std::move(effects.read);
}

} // namespace looplift::ir
