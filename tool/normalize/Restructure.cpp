// block 1 { if (wall) leave 1; a[i] = 0; }      if (!wall) a[i] = 0;
#include "normalize/Passes.h"

#include <algorithm>

namespace looplift::normalize {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

bool isImpossible(const Stmt &stmt) {
  return stmt.kind == Kind::Require && stmt.value == boolean(false);
}

/// Whether control never reaches the end.
bool alwaysLeaves(const Body &body) {
  if (body.empty())
    return false;
  const Stmt &last = body.back();
  return last.kind == Kind::Leave || isImpossible(last) ||
         (last.kind == Kind::If && alwaysLeaves(last.body) && alwaysLeaves(last.otherwise));
}

/// The end of `body` is the end of the block with that label.
void removeLeavesAtEnd(Body &body, unsigned label) {
  for (auto stmt = body.begin(); stmt != body.end(); ++stmt) {
    if (stmt->kind != Kind::If || !effectsOf(*stmt).left.contains(label))
      continue;
    if (alwaysLeaves(stmt->body) || alwaysLeaves(stmt->otherwise)) {
      append(alwaysLeaves(stmt->body) ? stmt->otherwise : stmt->body,
             Body(std::make_move_iterator(stmt + 1), std::make_move_iterator(body.end())));
      body.erase(stmt + 1, body.end());
      break;
    }
  }
  if (body.empty())
    return;
  Stmt &last = body.back();
  if (last.kind == Kind::Leave && last.label == label) {
    body.pop_back();
  } else if (last.kind == Kind::If || last.kind == Kind::Block) {
    removeLeavesAtEnd(last.body, label);
    removeLeavesAtEnd(last.otherwise, label);
  }
}

const Stmt *soleScalarAssignment(const Body &body) {
  const bool found =
      body.size() == 1 && body[0].kind == Kind::Assign && body[0].target->op == Op::Variable;
  return found ? body.data() : nullptr;
}

void addBranch(Stmt stmt, Body &to) {
  if (std::ranges::any_of(stmt.otherwise, isImpossible) ||
      (stmt.body.empty() && !stmt.otherwise.empty())) {
    stmt.value = unary(Op::Not, stmt.value);
    std::swap(stmt.body, stmt.otherwise);
  }
  const Stmt *then = soleScalarAssignment(stmt.body);
  const Stmt *otherwise = soleScalarAssignment(stmt.otherwise);
  if (const auto known = asInteger(stmt.value)) {
    append(to, std::move(*known ? stmt.body : stmt.otherwise));
  } else if (!stmt.body.empty() && isImpossible(stmt.body.back()) &&
             effectsOf(stmt.body).left.empty()) {
    to.push_back(require(unary(Op::Not, stmt.value), stmt.body.back().where));
    append(to, std::move(stmt.otherwise));
  } else if (then && otherwise && then->target == otherwise->target) {
    to.push_back(
        assign(then->target, select(stmt.value, then->value, otherwise->value), stmt.where));
  } else if (!stmt.body.empty() || hasLoad(stmt.value)) {
    // Dead loads are left to removeDeadCode(), whose omissions are noted.
    to.push_back(std::move(stmt));
  }
}

void tidy(Body &body) {
  Body result;
  for (Stmt &stmt : body) {
    if (alwaysLeaves(result))
      break;
    if (stmt.kind == Kind::Block) {
      removeLeavesAtEnd(stmt.body, stmt.label);
      forEachBody(stmt.body, tidy);
    }
    const bool idle =
        (stmt.kind == Kind::Require && stmt.value == boolean(true)) ||
        (stmt.kind == Kind::Assign && stmt.target->op == Op::Variable &&
         stmt.target == stmt.value) ||
        (stmt.kind == Kind::For && !hasLoad(stmt.value) && asInteger(tripCount(stmt)) == 0);
    if (stmt.kind == Kind::If)
      addBranch(std::move(stmt), result);
    else if (stmt.kind == Kind::Block && !effectsOf(stmt.body).left.contains(stmt.label))
      append(result, std::move(stmt.body));
    else if (stmt.kind == Kind::Loop && alwaysLeaves(stmt.body))
      result.push_back(block(stmt.label, std::move(stmt.body))); // do { ... } while (0)
    else if (!idle)
      result.push_back(std::move(stmt));
  }
  body = std::move(result);
}

} // namespace

void restructure(Body &body) { forEachBody(body, tidy); }

} // namespace looplift::normalize
