// Everything conditional: `if`, `?:`, `&&`, cases and calls through pointers. Arms with no effect
// become one Select. An arm that the device cannot take becomes a Require.
#include "frontend/lower/Lowering.h"

#include <clang/AST/Attr.h>

namespace looplift::frontend::lower {

using namespace clang;

namespace {

constexpr int maxFoldedSize = 300;
constexpr unsigned maxCallsToExit = 3;

bool namesObjectBornAfter(const Place &place, Code::Time time) {
  return (place.object != nullptr && place.object->born > time) ||
         llvm::any_of(place.choices,
                      [&](const Place &each) { return namesObjectBornAfter(each, time); });
}

bool writesToStandardError(const Stmt *statement) {
  bool found = false;
  explore(isa<Expr>(statement) ? statement : nullptr, [&](const Stmt *node) {
    const auto *name = dyn_cast<DeclRefExpr>(node);
    found = found ||
            (name != nullptr && isFromSystemHeader(name->getDecl()) &&
             llvm::is_contained({"stderr", "cerr", "perror"}, name->getDecl()->getNameAsString()));
    return !found;
  });
  return found;
}

/// The value as an expression of its own, if the body only sets variables that it declares.
std::optional<Value> withoutStatements(const ir::Body &body, Value value) {
  ir::ExprMap values;
  for (const ir::Stmt &each : body) {
    if (each.kind == ir::Stmt::Kind::Declare && each.target->op == ir::Op::Variable) {
      values[each.target] = ir::zero(each.target->type);
      continue;
    }
    if (each.kind != ir::Stmt::Kind::Assign || !values.contains(each.target))
      return std::nullopt;
    const ir::Expr whole = ir::substitute(each.value, values);
    if (ir::treeSize(whole, maxFoldedSize) >= maxFoldedSize)
      return std::nullopt;
    values[each.target] = whole;
  }
  if (!values.empty())
    forEachExpr(value, [&](ir::Expr &part) { part = ir::substitute(part, values); });
  return value;
}

} // namespace

bool Lowering::neverCompletes(const Stmt *node, unsigned callsDeep) {
  if (isa<ReturnStmt>(node))
    return callsDeep == 0 && frames.size() == 1;
  if (const auto *forward = dyn_cast<GotoStmt>(node))
    return callsDeep == 0 && !frame().labelsAhead.contains(forward->getLabel());
  const auto *expr = dyn_cast<Expr>(node);
  if (expr == nullptr)
    return false;
  expr = expr->IgnoreParenCasts();
  const auto *invocation = dyn_cast<CallExpr>(expr);
  const FunctionDecl *callee = invocation != nullptr ? invocation->getDirectCallee() : nullptr;
  if (callee == nullptr)
    return isa<CXXThrowExpr>(expr);
  const FunctionDecl *definition = knowledge.program.definitionOf(callee);
  if (callee->isNoReturn() || (definition == nullptr && callee->getIdentifier() != nullptr &&
                               callee->getName() == "MPI_Abort"))
    return true;
  if (definition == nullptr || callsDeep == maxCallsToExit)
    return false;
  for (const Stmt *each : statementsOf(definition->getBody())) {
    if (containsStatement<ReturnStmt, GotoStmt>(each))
      return false;
    if (neverCompletes(each, callsDeep + 1))
      return true;
  }
  return false;
}

bool Lowering::mayBeAssumedAway(ir::Expr condition, const Alternative &alternative,
                                const ir::Refusal &why) {
  using enum ir::Reason;
  if (why.reason == Limit)
    return false;
  if (why.reason == EarlyExit || alternative.isDispensable ||
      llvm::any_of(alternative.syntax, [&](const Stmt *each) {
        return neverCompletes(each) || writesToStandardError(each);
      }))
    return true;
  if (why.reason != CallWithEffects && why.reason != UnseenCall)
    return false;
  // A container's path for a new size, or `if (verbose) printf(...)`.
  if (!frame().isUserCode)
    return isa<CXXMethodDecl>(frame().function);
  if (ir::anyOf(condition,
                [&](ir::Expr part) { return ir::isStorage(part) && !inputs.isInput(part); }))
    return false;
  assumedSteady.emplace_back(condition, why);
  return true;
}

Lowering::Arm Lowering::arm(ir::Expr condition, Alternative alternative) {
  Arm result;
  try {
    result.body = code.scope([&] { result.value = alternative.lower(); });
  } catch (const ir::Refusal &why) {
    if (!mayBeAssumedAway(condition, alternative, why))
      throw;
    result.refusal = why;
  }
  return result;
}

Value Lowering::merge(ir::Expr condition, Arm then, Arm otherwise) {
  const auto joined = [&](const Value &first, const Value &second, ir::Type type) {
    const Place result = storage.createScalar(Object::Kind::Local, "", type);
    ir::append(then.body, code.part([&] { storage.store(result, first); }));
    ir::append(otherwise.body, code.part([&] { storage.store(result, second); }));
    return storage.load(result, type);
  };
  Value value;
  const Value &a = then.value;
  const Value &b = otherwise.value;
  if (a.place && b.place)
    value = joined(a, b, ir::Type::Pointer);
  if (a.number && b.number)
    value = joined(a.number, b.number, a.number->type);
  if (a.imaginary && b.imaginary)
    value.imaginary = joined(a.imaginary, b.imaginary, a.imaginary->type).number;
  code.branch(condition, std::move(then.body), std::move(otherwise.body));
  return value;
}

Value Lowering::conditional(ir::Expr condition, Alternative then, Alternative otherwise) {
  if (const auto known = ir::asInteger(condition))
    return (*known != 0 ? then : otherwise).lower();
  const Code::Time start = code.tick();
  Arm first = arm(condition, then);
  Arm second = arm(condition, otherwise);
  if (first.refusal && second.refusal)
    throw ir::Refusal(*first.refusal);
  if (first.refusal || second.refusal) {
    Arm &taken = first.refusal ? second : first;
    code.emit(ir::require(first.refusal ? ir::unary(ir::Op::Not, condition) : condition,
                          (first.refusal ? *first.refusal : *second.refusal).where));
    code.splice(std::move(taken.body));
    return taken.value;
  }
  if (namesObjectBornAfter(first.value.place, start) ||
      namesObjectBornAfter(second.value.place, start)) {
    // A temporary outlives its arm: `c ? std::max(x, 0.0) : y`.
    for (ir::Body *body : {&first.body, &second.body})
      std::erase_if(*body, [&](const ir::Stmt &each) {
        if (each.kind == ir::Stmt::Kind::Declare)
          code.emit(each);
        return each.kind == ir::Stmt::Kind::Declare;
      });
  } else if (first.value.number || first.value.place) {
    const auto a = withoutStatements(first.body, first.value);
    const auto b = withoutStatements(second.body, second.value);
    if (a && b)
      return choice(condition, *a, *b);
  }
  return merge(condition, std::move(first), std::move(second));
}

} // namespace looplift::frontend::lower
