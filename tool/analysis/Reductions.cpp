#include "analysis/Reductions.h"

#include "ir/Fold.h"

#include <algorithm>
#include <limits>

namespace looplift::analysis {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

Expr isNaN(Expr value) { return binary(Op::NotEqual, value, value); }

/// The one operation by which `value` combines the variable with other things, or nothing.
std::optional<Op> foldedBy(Expr value, Expr variable) {
  if (value->op == Op::Convert) {
    // A wider type on the way changes nothing but the rounding, or bits that are dropped again.
    const bool harmless = isFloat(value->type) == isFloat(value[0]->type);
    return harmless ? foldedBy(value[0], variable) : std::nullopt;
  }
  static const std::set<Op> associative{Op::Add, Op::Multiply, Op::BitAnd, Op::BitOr, Op::BitXor,
                                        Op::Min, Op::Max,      Op::And,    Op::Or};
  const Op op = value->op == Op::Subtract ? Op::Add : value->op;
  if (!associative.contains(op) || mentions(value[0], variable) == mentions(value[1], variable))
    return std::nullopt;
  const bool onLeft = mentions(value[0], variable);
  // `ok = ok && a[i] > 0` stops reading the array once it is false.
  if ((!onLeft && value->op == Op::Subtract) ||
      (onLeft && (op == Op::And || op == Op::Or) && hasLoad(value[1])))
    return std::nullopt;
  const Expr inner = value[onLeft ? 0 : 1];
  const bool widened = inner->op == Op::Convert && inner[0] == variable &&
                       isFloat(inner->type) == isFloat(variable->type);
  return inner == variable || widened || foldedBy(inner, variable) == op ? std::optional(op)
                                                                         : std::nullopt;
}

bool foldKeepsMeaning(Expr value, Expr variable, Op op) {
  const bool ordered = op == Op::Min || op == Op::Max;
  return !anyOf(value, [&](Expr part) {
    return mentions(part, variable) && (sizeOf(part->type) < sizeOf(variable->type) ||
                                        (ordered && part->type != variable->type));
  });
}

std::optional<Result> asFold(const Stmt &stmt, Expr variable) {
  const std::optional<Op> op = foldedBy(stmt.value, variable);
  if (!op || !foldKeepsMeaning(stmt.value, variable, *op))
    return std::nullopt;
  return Result{Result::Kind::Fold, variable, *op};
}

std::optional<Result> asExtremum(const Stmt &stmt, Expr variable) {
  Result result{Result::Kind::Extremum, variable};
  Expr test = stmt.value;
  result.dropsNaN = test->op == Op::Or && test[1] == isNaN(variable);
  result.restart = test->op == Op::Not ? &stmt : nullptr;
  test = result.dropsNaN || result.restart ? test[0] : test;
  if (test->op < Op::Less || test->op > Op::GreaterEqual || !stmt.otherwise.empty() ||
      (test[0] != variable && test[1] != variable))
    return std::nullopt;
  const Expr candidate = result.candidate = test[test[0] == variable ? 1 : 0];
  result.op = test[0] == variable ? mirrored(test->op) : test->op;
  result.op = result.restart ? opposite(result.op) : result.op;
  bool taken = false;
  for (const Stmt &inner : stmt.body) {
    if (inner.kind != Kind::Assign || inner.target->op != Op::Variable ||
        mentions(inner.value, variable) || (inner.target == variable && inner.value != candidate))
      return std::nullopt;
    if (inner.target == variable)
      taken = true;
    else
      result.companions.push_back(inner.target);
  }
  return taken && (!result.restart || result.companions.empty()) ? std::optional(result)
                                                                 : std::nullopt;
}

bool isSame(const Result &a, const Result &b) {
  return a.kind == b.kind && a.op == b.op && a.dropsNaN == b.dropsNaN && a.restart == b.restart &&
         a.companions == b.companions;
}

/// Collects the updates of the variable, and the variables that anything else mentions.
void scan(const Body &body, Expr variable, std::vector<Result> &updates, ExprSet &elsewhere) {
  for (const Stmt &stmt : body) {
    std::optional<Result> update;
    if (stmt.kind == Kind::Assign && stmt.target == variable)
      update = asFold(stmt, variable);
    else if (stmt.kind == Kind::If)
      update = asExtremum(stmt, variable);
    if (update) {
      updates.push_back(*update);
      for (const Expr read : effectsOf(stmt).read)
        if (read != variable)
          elsewhere.insert(read);
      continue;
    }
    for (const Expr operand : operandsOf(stmt))
      addStorage(operand, elsewhere);
    if (const Expr set = storageSetBy(stmt))
      elsewhere.insert(set);
    scan(stmt.body, variable, updates, elsewhere);
    scan(stmt.otherwise, variable, updates, elsewhere);
  }
}

std::optional<Stmt> asBranch(const Stmt &stmt) {
  const Expr old = stmt.target;
  const Expr value = stmt.value;
  const auto take = [&](Expr test, Expr candidate) {
    return branch(test, {assign(old, candidate, stmt.where)}, {}, stmt.where);
  };
  if (value->op == Op::Select && value[2] == old)
    return take(value[0], value[1]);
  if (value->op == Op::Select && value[1] == old)
    return take(unary(Op::Not, value[0]), value[2]);
  const bool greatest = value->name == "looplift::maximum";
  if (value->op != Op::Call || (!greatest && value->name != "looplift::minimum") ||
      (value[0] != old && value[1] != old))
    return std::nullopt;
  // Of two equal values, which may be zeros of both signs, these give the second.
  const bool second = value[0] == old;
  const Op strict = second ? Op::GreaterEqual : Op::Greater;
  const Expr candidate = value[second ? 1 : 0];
  return take(
      binary(Op::Or, binary(greatest ? strict : mirrored(strict), candidate, old), isNaN(old)),
      candidate);
}

} // namespace

void spellOutExtrema(Body &body, const ExprSet &variables) {
  forEachBody(body, [&](Body &list) {
    for (Stmt &stmt : list)
      if (stmt.kind == Kind::Assign && variables.contains(stmt.target))
        if (std::optional<Stmt> spelled = asBranch(stmt))
          stmt = std::move(*spelled);
  });
}

std::optional<Result> findReduction(const Body &body, Expr variable) {
  std::vector<Result> updates;
  ExprSet elsewhere;
  scan(body, variable, updates, elsewhere);
  if (variable->op != Op::Variable || updates.empty() || elsewhere.contains(variable) ||
      !std::ranges::all_of(updates,
                           [&](const Result &other) { return isSame(updates[0], other); }) ||
      std::ranges::any_of(updates[0].companions,
                          [&](Expr other) { return elsewhere.contains(other); }))
    return std::nullopt;
  return updates[0];
}

Expr identityOf(const Result &fold) {
  const Type type = fold.variable->type;
  if (isFloat(type))
    return real(type, fold.op == Op::Add ? -0.0 : 1.0);
  const std::int64_t lowest =
      isSigned(type) ? std::numeric_limits<std::int64_t>::min() >> (64 - 8 * sizeOf(type)) : 0;
  switch (fold.op) {
  case Op::Multiply:
  case Op::And:
    return integer(type, 1);
  case Op::BitAnd:
    return integer(type, -1);
  case Op::Min:
    return integer(type, ~lowest);
  case Op::Max:
    return integer(type, lowest);
  default:
    return zero(type);
  }
}

Expr wins(const Result &extremum, Expr later, Expr earlier) {
  const Expr beats = binary(extremum.op, later, earlier);
  return extremum.dropsNaN ? binary(Op::Or, beats, isNaN(earlier)) : beats;
}

Expr addendOf(const Stmt &store) {
  const Expr cell = store.target;
  const bool widened = store.value->op == Op::Convert && cell->type == Type::F32 &&
                       store.value[0]->type == Type::F64;
  const Expr sum = widened ? store.value[0] : store.value;
  if (sum->op != Op::Add && sum->op != Op::Subtract)
    return {};
  const Expr old = convert(sum->type, cell);
  if (sum[0] == old)
    return sum->op == Op::Add ? sum[1] : unary(Op::Negate, sum[1]);
  return sum->op == Op::Add && sum[1] == old ? sum[0] : Expr();
}

bool isOnlyAddedTo(const Accesses &accesses, const Array &array) {
  std::set<std::pair<Type, Type>> types;
  for (const Access &access : accesses.all) {
    if (access.array != array)
      continue;
    const Expr addend = isStore(*access.stmt) ? addendOf(*access.stmt) : Expr();
    if (!addend || access.load != access.stmt->target || mentions(addend, access.load))
      return false;
    types.emplace(access.load->type, addend->type);
  }
  return types.size() == 1;
}

} // namespace looplift::analysis
