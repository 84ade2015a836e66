#include "ir/Walk.h"

#include "ir/Effort.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/Support/ErrorHandling.h>

#include <algorithm>

namespace looplift::ir {
namespace {

/// A constant table is a leaf, though it keeps its values as operands.
bool isLeaf(Expr expr) { return expr->operands.empty() || expr->op == Op::Array; }

class Rewriter {
public:
  explicit Rewriter(llvm::function_ref<Expr(Expr)> replacement) : replacement(replacement) {}

  Expr operator()(Expr expr) {
    if (const Expr known = done.lookup(expr->id))
      return known;
    spend(2);
    if (const Expr replaced = replacement(expr))
      return done[expr->id] = replaced;
    if (isLeaf(expr))
      return done[expr->id] = expr;
    std::vector<Expr> operands = expr->operands;
    for (Expr &operand : operands)
      operand = (*this)(operand);
    return done[expr->id] = withOperands(expr, std::move(operands));
  }

private:
  llvm::function_ref<Expr(Expr)> replacement;
  llvm::SmallDenseMap<std::uint32_t, Expr, 16> done;
};

/// Whether the statement evaluates an address or an index for its target.
bool locatesTarget(const Stmt &stmt) {
  return actionOf(stmt) != Action::Nothing && !isStorage(stmt.target);
}

void addEffects(const Stmt &stmt, Effects &effects) {
  for (const Expr operand : operandsOf(stmt))
    addStorage(operand, effects.read);
  if (const Expr set = storageSetBy(stmt))
    effects.assigned.insert(set);
  if (isStore(stmt))
    effects.stored.insert(stmt.target->type);
  if (actionOf(stmt) == Action::Accumulates)
    effects.reduced.insert(stmt.target);
  for (const Body *part : {&stmt.body, &stmt.otherwise})
    for (const Stmt &inner : *part)
      addEffects(inner, effects);
  if (stmt.kind == Stmt::Kind::Leave)
    effects.left.insert(stmt.label);
  else
    effects.left.erase(stmt.label);
}

} // namespace

void explore(Expr root, llvm::function_ref<bool(Expr)> visit) {
  llvm::SmallPtrSet<const Node *, 16> seen;
  llvm::SmallVector<Expr, 16> pending{root};
  while (!pending.empty()) {
    const Expr expr = pending.pop_back_val();
    if (seen.insert(expr.operator->()).second && visit(expr) && !isLeaf(expr))
      pending.append(expr->operands.rbegin(), expr->operands.rend());
  }
  spend(seen.size());
}

bool anyOf(Expr root, llvm::function_ref<bool(Expr)> test) {
  bool found = false;
  explore(root, [&](Expr expr) {
    found = found || test(expr);
    return !found;
  });
  return found;
}

bool mentions(Expr root, Expr part) {
  return anyOf(root, [&](Expr expr) { return expr == part; });
}

bool mentionsAny(Expr root, const ExprSet &parts) {
  return !parts.empty() && anyOf(root, [&](Expr expr) { return parts.contains(expr); });
}

bool hasLoad(Expr root) {
  return anyOf(root, [](Expr expr) { return expr->op == Op::Load; });
}

bool isStorage(Expr expr) {
  return expr->op == Op::Variable || (expr->op == Op::Array && expr->operands.empty());
}

std::vector<Expr> conjunctsOf(Expr condition) {
  if (condition->op != Op::And)
    return {condition};
  std::vector<Expr> all = conjunctsOf(condition[0]);
  for (const Expr conjunct : conjunctsOf(condition[1]))
    all.push_back(conjunct);
  return all;
}

Expr bothOf(Expr a, Expr b) {
  const std::vector<Expr> known = conjunctsOf(a);
  for (const Expr conjunct : conjunctsOf(b))
    if (std::ranges::count(known, conjunct) == 0)
      a = binary(Op::And, a, conjunct);
  return a;
}

void addStorage(Expr root, ExprSet &into) {
  explore(root, [&](Expr expr) {
    if (isStorage(expr))
      into.insert(expr);
    return true;
  });
}

int treeSize(Expr root, int limit) {
  int size = 1;
  if (!isLeaf(root))
    for (const Expr operand : root->operands)
      if (size < limit)
        size += treeSize(operand, limit - size);
  return size;
}

Expr rewrite(Expr root, llvm::function_ref<Expr(Expr)> replacement) {
  return Rewriter(replacement)(root);
}

Expr substitute(Expr root, const ExprMap &replacements) {
  if (replacements.empty())
    return root;
  return rewrite(root, [&](Expr expr) {
    const auto found = replacements.find(expr);
    return found == replacements.end() ? Expr() : found->second;
  });
}

void forEachStmt(const Body &body, llvm::function_ref<void(const Stmt &)> visit) {
  for (const Stmt &stmt : body)
    forEachStmt(stmt, visit);
}

void forEachStmt(const Stmt &stmt, llvm::function_ref<void(const Stmt &)> visit) {
  visit(stmt);
  forEachStmt(stmt.body, visit);
  forEachStmt(stmt.otherwise, visit);
}

void changeEachStmt(Body &body, llvm::function_ref<void(Stmt &)> change) {
  for (Stmt &stmt : body) {
    change(stmt);
    changeEachStmt(stmt.body, change);
    changeEachStmt(stmt.otherwise, change);
  }
}

void forEachBody(Body &body, llvm::function_ref<void(Body &)> change) {
  for (Stmt &stmt : body)
    for (Body *part : {&stmt.body, &stmt.otherwise})
      if (!part->empty())
        forEachBody(*part, change);
  change(body);
}

std::vector<Expr> operandsOf(const Stmt &stmt) {
  std::vector<Expr> operands;
  for (const Expr operand : {stmt.value, stmt.limit})
    if (operand)
      operands.push_back(operand);
  if (locatesTarget(stmt))
    operands.push_back(stmt.target->operands.back());
  return operands;
}

void rewriteOperands(Stmt &stmt, llvm::function_ref<Expr(Expr)> change) {
  for (Expr *operand : {&stmt.value, &stmt.limit})
    if (*operand)
      *operand = change(*operand);
  if (locatesTarget(stmt)) {
    std::vector<Expr> operands = stmt.target->operands;
    operands.back() = change(operands.back());
    stmt.target = withOperands(stmt.target, std::move(operands));
  }
}

void rewriteOperands(Body &body, llvm::function_ref<Expr(Expr)> change) {
  changeEachStmt(body, [&](Stmt &stmt) { rewriteOperands(stmt, change); });
}

void substitute(Body &body, const ExprMap &replacements) {
  changeEachStmt(body, [&](Stmt &stmt) {
    for (Expr *part : {&stmt.target, &stmt.value, &stmt.limit})
      if (*part)
        *part = substitute(*part, replacements);
  });
}

Action actionOf(const Stmt &stmt) {
  switch (stmt.kind) {
  case Stmt::Kind::Declare:
  case Stmt::Kind::For:
    return Action::Sets;
  case Stmt::Kind::Assign:
    return stmt.target->op == Op::Load ? Action::Stores : Action::Sets;
  case Stmt::Kind::Reduce:
    return stmt.target->op == Op::Load ? Action::Stores : Action::Accumulates;
  case Stmt::Kind::Visit:
    return Action::Notes;
  case Stmt::Kind::If:
  case Stmt::Kind::Loop:
  case Stmt::Kind::Block:
  case Stmt::Kind::Leave:
  case Stmt::Kind::Require:
    return Action::Nothing;
  }
  llvm_unreachable("a statement of no kind");
}

Expr storageSetBy(const Stmt &stmt) {
  if (actionOf(stmt) != Action::Sets)
    return {};
  return stmt.target->op == Op::Element ? stmt.target[0] : stmt.target;
}

bool isStore(const Stmt &stmt) { return actionOf(stmt) == Action::Stores; }

bool isLoop(const Stmt &stmt) {
  return stmt.kind == Stmt::Kind::Loop || stmt.kind == Stmt::Kind::For;
}

bool hasLoop(const Stmt &stmt) {
  return isLoop(stmt) || hasLoop(stmt.body) || hasLoop(stmt.otherwise);
}

bool hasLoop(const Body &body) {
  return std::ranges::any_of(body, [](const Stmt &stmt) { return hasLoop(stmt); });
}

bool hasRequire(const Body &body) {
  return std::ranges::any_of(body, [](const Stmt &stmt) {
    return stmt.kind == Stmt::Kind::Require || hasRequire(stmt.body) || hasRequire(stmt.otherwise);
  });
}

Effects effectsOf(const Stmt &stmt) {
  Effects effects;
  addEffects(stmt, effects);
  return effects;
}

Effects effectsOf(const Body &body) {
  Effects effects;
  for (const Stmt &stmt : body)
    addEffects(stmt, effects);
  return effects;
}

void forEachCell(const Body &body, llvm::function_ref<void(Expr)> visit) {
  forEachStmt(body, [&](const Stmt &stmt) {
    for (const Expr root : {stmt.value, stmt.limit, stmt.target})
      if (root)
        explore(root, [&](Expr part) {
          if (part->op == Op::Load && part[0]->op == Op::Cell)
            visit(part);
          return true;
        });
  });
}

void renewLabels(Body &body) {
  std::map<unsigned, unsigned> renewed;
  changeEachStmt(body, [&](Stmt &stmt) {
    if (stmt.label && stmt.kind != Stmt::Kind::Leave)
      renewed[stmt.label] = newLabel();
    if (const auto found = renewed.find(stmt.label); found != renewed.end())
      stmt.label = found->second;
  });
}

void append(Body &to, Body more) {
  to.insert(to.end(), std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
}

} // namespace looplift::ir
