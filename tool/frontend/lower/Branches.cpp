// Everything conditional: `if`, `?:`, `&&`, cases and calls through pointers. Arms with no effect
// become one Select. An arm that the device cannot take becomes a Require.
#include "frontend/lower/Lowering.h"
#include "frontend/lower/facts/LibraryLoops.h"
#include "ir/Intrinsic.h"
#include "ir/site/Checks.h"

#include <clang/AST/Attr.h>
#include <llvm/ADT/ScopeExit.h>

#include <cmath>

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

bool namesAnyOf(const Stmt *statement, llvm::ArrayRef<llvm::StringRef> ofLibrary) {
  bool found = false;
  explore(statement, [&](const Stmt *node) {
    const auto *name = dyn_cast<DeclRefExpr>(node);
    found = found || (name != nullptr && isFromSystemHeader(name->getDecl()) &&
                      llvm::is_contained(ofLibrary, name->getDecl()->getNameAsString()));
    return !found;
  });
  return found;
}

bool writesToStandardError(const Stmt *statement) {
  return isa<Expr>(statement) && namesAnyOf(statement, {"stderr", "cerr", "perror"});
}

bool prints(const Stmt *statement) {
  return namesAnyOf(statement, {"printf", "fprintf", "puts", "fputs", "cout", "cerr", "clog"});
}

/// One whose result is used, as in `x = rand()`, is a part of the computation.
bool callsForEffect(const Stmt *statement) {
  const auto *expr = dyn_cast<Expr>(statement);
  if (expr == nullptr)
    return llvm::any_of(bodiesOf(statement), callsForEffect);
  const auto *invocation = dyn_cast<CallExpr>(unwrapped(expr)->IgnoreParenCasts());
  const auto *overloaded = dyn_cast_or_null<CXXOperatorCallExpr>(invocation);
  return invocation != nullptr && (overloaded == nullptr || !overloaded->isAssignmentOp());
}

bool testsForNaN(ir::Expr condition) {
  return ir::anyOf(condition, [](ir::Expr part) {
    return ir::calleeOf(part) == ir::Intrinsic::IsNaN || std::isinf(part->real) ||
           (ir::isComparison(part->op) && part[0] == part[1]);
  });
}

bool changesVariable(const Stmt *statement, const std::string &name) {
  bool found = false;
  explore(statement, [&](const Stmt *node) {
    const Expr *target = nullptr;
    if (const auto *update = dyn_cast<BinaryOperator>(node); update && update->isAssignmentOp())
      target = update->getLHS();
    if (const auto *step = dyn_cast<UnaryOperator>(node); step && step->isIncrementDecrementOp())
      target = step->getSubExpr();
    const auto *named = target != nullptr ? dyn_cast<DeclRefExpr>(unwrapped(target)) : nullptr;
    found = found || (named != nullptr && named->getDecl()->getNameAsString() == name);
    return !found;
  });
  return found;
}

/// `rows = r; cols = c;`, which is what remains of a resize once its allocation is assumed away.
bool onlyReshapes(const ir::Body &body) {
  const std::set<ir::Type> stored = ir::effectsOf(body).stored;
  return (stored.contains(ir::Type::I64) || stored.contains(ir::Type::U64)) &&
         llvm::all_of(stored, ir::isInteger) && ir::hasRequire(body) && !ir::hasLoop(body);
}

/// `size < 20`, `size == 0`, `rows == 1 && columns == 1`, or `this == &other`.
bool isShortCut(ir::Expr condition) {
  const auto is = [](ir::Op op, std::optional<std::int64_t> limit = {}) {
    return [=](ir::Expr test) {
      return test->op == op && ir::isInteger(test[0]->type) && ir::sizeOf(test[0]->type) == 8 &&
             ir::asInteger(test[1]) && (!limit || test[1]->integer == limit);
    };
  };
  if (condition->op == ir::Op::Equal && condition[0]->type == ir::Type::Pointer)
    return !ir::asInteger(condition[1]);
  const std::vector<ir::Expr> tests = ir::conjunctsOf(condition);
  return llvm::any_of(tests, is(ir::Op::Less)) || llvm::any_of(tests, is(ir::Op::LessEqual)) ||
         llvm::any_of(tests, is(ir::Op::Equal, 0)) || llvm::all_of(tests, is(ir::Op::Equal, 1));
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

bool Lowering::isWarning(ir::Expr condition, Statements arm, const ir::Refusal &why) {
  const bool isCall =
      why.reason == ir::Reason::CallWithEffects || why.reason == ir::Reason::UnseenCall;
  if (!frame().isUserCode || llvm::none_of(arm, isCall ? callsForEffect : prints) ||
      !code.followsData(condition))
    return false;
  if (!testsForNaN(condition) && llvm::none_of(arm, containsStatement<BreakStmt>))
    listing = why;
  return true;
}

bool Lowering::isCountedWarning(ir::Expr condition, Statements arm) {
  const auto isCounted = [&](ir::Expr part) {
    return part->op == ir::Op::Variable &&
           llvm::any_of(arm, [&](const Stmt *each) { return changesVariable(each, part->name); });
  };
  return ir::anyOf(condition, isCounted) &&
         llvm::any_of(openConditions, [&](ir::Expr outer) { return code.followsData(outer); });
}

bool Lowering::mayBeAssumedAway(ir::Expr condition, const Alternative &alternative,
                                const ir::Refusal &why) {
  using enum ir::Reason;
  if (why.reason == Limit)
    return false;
  // std::uniform_int_distribution calls itself for a range that is wider than its engine's.
  if (why.reason == Recursion && !frame().isUserCode && isa<CXXMethodDecl>(frame().function))
    return true;
  if (why.reason == EarlyExit || alternative.isDispensable ||
      llvm::any_of(
          alternative.syntax,
          [&](const Stmt *each) { return neverCompletes(each) || writesToStandardError(each); }) ||
      isWarning(condition, alternative.syntax, why))
    return true;
  // An array library's path for a new shape, or for operands that overlap.
  if ((why.reason == CallWithEffects || why.reason == UnsupportedConstruct) &&
      isOfOtherLibrary(knowledge.program, frame().function) &&
      !ir::anyOf(condition, [](ir::Expr part) { return ir::isFloat(part->type); }))
    return true;
  if (why.reason != CallWithEffects && why.reason != UnseenCall)
    return false;
  // A container's path for a new size, or `if (verbose) printf(...)`.
  if (!frame().isUserCode)
    return isa<CXXMethodDecl>(frame().function);
  if (ir::anyOf(condition,
                [&](ir::Expr part) { return ir::isStorage(part) && !inputs.isInput(part); }) ||
      ir::mentionsAny(condition, code.assigned()))
    return false;
  assumedSteady.emplace_back(condition, why);
  return true;
}

Lowering::Arm Lowering::arm(ir::Expr condition, Alternative alternative) {
  Arm result;
  openConditions.push_back(condition);
  const llvm::scope_exit close([this] { openConditions.pop_back(); });
  try {
    result.body = code.scope([&] { result.value = alternative.lower(); });
    if (isOfOtherLibrary(knowledge.program, frame().function) && onlyReshapes(result.body))
      refuse(nullptr, ir::Reason::CallWithEffects, "changes the shape of an array");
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
    const ir::Expr holds = first.refusal ? ir::unary(ir::Op::Not, condition) : condition;
    const ir::Refusal &why = first.refusal ? *first.refusal : *second.refusal;
    const ir::Location &where = why.where;
    // A library's path for little work or none is of no use to a device.
    if (why.reason != ir::Reason::EarlyExit && isShortCut(holds) &&
        code.startOfIteration() == Code::beforeRegion &&
        isOfOtherLibrary(knowledge.program, frame().function))
      throw ir::Refusal(why);
    // The launch would find that it does not hold, though no iteration may come here.
    code.emit(isCountedWarning(condition, (first.refusal ? then : otherwise).syntax)
                  ? ir::threadCheck(holds, 0, where)
                  : ir::require(holds, where));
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
