#include "analysis/Reductions.h"

#include "analysis/Overlap.h"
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

/// What `value`, a fold, combines the variable with, in the order in which it does.
void addTerms(Expr value, Expr variable, std::vector<Expr> &terms) {
  if (value == variable)
    return;
  const bool onLeft = mentions(value[0], variable);
  addTerms(value[onLeft ? 0 : 1], variable, terms);
  if (value->op != Op::Convert)
    terms.push_back(value->op == Op::Subtract ? unary(Op::Negate, value[1])
                                              : value[onLeft ? 1 : 0]);
}

Body asFold(const Stmt &stmt, Expr variable) {
  const std::optional<Op> op = foldedBy(stmt.value, variable);
  if (!op || !foldKeepsMeaning(stmt.value, variable, *op))
    return {};
  std::vector<Expr> terms;
  // One operand of these may guard another.
  if (*op == Op::And || *op == Op::Or)
    terms = {substitute(stmt.value, {{variable, boolean(*op == Op::And)}})};
  else
    addTerms(stmt.value, variable, terms);
  Body reduces;
  for (const Expr term : terms)
    reduces.push_back(
        reduce(variable, {Reduction::Kind::Fold, *op, Reduction::Order::Tree}, term, stmt.where));
  return reduces;
}

Body asExtremum(const Stmt &stmt, Expr variable) {
  Reduction reduction{Reduction::Kind::Extremum};
  Expr test = stmt.value;
  if (test->op == Op::Or && test[1] == isNaN(variable))
    reduction.nan = Reduction::NaN::Loses;
  if (test->op == Op::Not)
    reduction.nan = Reduction::NaN::Restarts;
  const bool restarts = reduction.nan == Reduction::NaN::Restarts;
  test = reduction.nan == Reduction::NaN::Compares ? test : test[0];
  if (test->op < Op::Less || test->op > Op::GreaterEqual || !stmt.otherwise.empty() ||
      (test[0] != variable && test[1] != variable))
    return {};
  const Expr candidate = test[test[0] == variable ? 1 : 0];
  reduction.op = test[0] == variable ? mirrored(test->op) : test->op;
  reduction.op = restarts ? opposite(reduction.op) : reduction.op;
  Stmt extremum = reduce(variable, reduction, candidate, stmt.where);
  bool taken = false;
  for (const Stmt &inner : stmt.body) {
    if (inner.kind != Kind::Assign || inner.target->op != Op::Variable ||
        mentions(inner.value, variable) || (inner.target == variable && inner.value != candidate))
      return {};
    if (inner.target == variable)
      taken = true;
    else
      extremum.body.push_back(reduce(inner.target, {}, inner.value, inner.where));
  }
  return taken && (!restarts || extremum.body.empty()) ? Body{extremum} : Body();
}

/// Whether they can be parts of one reduction. One that restarts has only one.
bool areAlike(const Stmt &a, const Stmt &b) {
  return a.reduction == b.reduction && (&a == &b || a.reduction.nan != Reduction::NaN::Restarts) &&
         std::ranges::equal(a.body, b.body, {}, &Stmt::target, &Stmt::target);
}

/// Collects the updates of the variable, and the variables that anything else mentions.
void scan(const Body &body, Expr variable, Body &updates, ExprSet &elsewhere) {
  for (const Stmt &stmt : body) {
    if (Body reduces = asReduces(stmt, variable); !reduces.empty()) {
      elsewhere.merge(effectsOf(reduces).read);
      append(updates, std::move(reduces));
    } else if (stmt.kind != Kind::Reduce || stmt.reduction.kind != Reduction::Kind::Last ||
               stmt.value != variable) {
      for (const Expr operand : operandsOf(stmt))
        addStorage(operand, elsewhere);
      if (stmt.target && actionOf(stmt) != Action::Stores)
        addStorage(stmt.target, elsewhere);
      scan(stmt.body, variable, updates, elsewhere);
      scan(stmt.otherwise, variable, updates, elsewhere);
    }
  }
}

/// Whether it is a fold of the variable, or a choice among such folds and the variable itself.
bool foldsInEachArm(Expr value, Expr variable) {
  if (value->op != Op::Select)
    return value == variable || foldedBy(value, variable).has_value();
  return !mentions(value[0], variable) && foldsInEachArm(value[1], variable) &&
         foldsInEachArm(value[2], variable);
}

Body inArms(Expr variable, Expr value, const Location &where) {
  if (value->op == Op::Select)
    return {branch(value[0], inArms(variable, value[1], where), inArms(variable, value[2], where),
                   where)};
  return value == variable ? Body() : Body{assign(variable, value, where)};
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
  if (value->op == Op::Select && foldsInEachArm(value, old))
    return inArms(old, value, stmt.where).front();
  const bool greatest = calleeOf(value) == Intrinsic::Maximum;
  if ((!greatest && calleeOf(value) != Intrinsic::Minimum) || (value[0] != old && value[1] != old))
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

Body asReduces(const Stmt &stmt, Expr variable) {
  if (stmt.kind == Kind::Assign && stmt.target == variable)
    return asFold(stmt, variable);
  return stmt.kind == Kind::If ? asExtremum(stmt, variable) : Body();
}

std::optional<Stmt> findReduction(const Body &body, Expr variable) {
  Body updates;
  ExprSet elsewhere;
  scan(body, variable, updates, elsewhere);
  if (variable->op != Op::Variable || updates.empty() || elsewhere.contains(variable) ||
      !std::ranges::all_of(updates,
                           [&](const Stmt &other) { return areAlike(updates[0], other); }) ||
      std::ranges::any_of(updates[0].body,
                          [&](const Stmt &other) { return elsewhere.contains(other.target); }))
    return std::nullopt;
  return updates[0];
}

Expr identityOf(Op op, Type type) {
  if (isFloat(type))
    return real(type, op == Op::Add ? -0.0 : 1.0);
  const std::int64_t lowest =
      isSigned(type) ? std::numeric_limits<std::int64_t>::min() >> (64 - 8 * sizeOf(type)) : 0;
  switch (op) {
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
  const std::vector<const Access *> all = accesses.to(array);
  // The types of the cell and the addend, if the access is part of an addition to its own cell.
  const auto typesOf = [](const Access &access) -> std::optional<std::pair<Type, Type>> {
    const Stmt &stmt = *access.stmt;
    const Expr addend = isStore(stmt) && stmt.kind == Kind::Assign ? addendOf(stmt) : Expr();
    if (!addend || access.load != stmt.target || mentions(addend, access.load))
      return std::nullopt;
    return std::pair(access.load->type, addend->type);
  };
  // Rows of a table may overlap, and then a member of one is another of the next.
  const auto suits = [&](const Access *write) {
    const auto types = typesOf(*write);
    return types && write->width() >= 4 && std::ranges::all_of(all, [&](const Access *other) {
             return typesOf(*other) == types ||
                    (array.tables.empty() && areOtherMembers(write->load, other->load));
           });
  };
  return std::ranges::all_of(
      all, [&](const Access *access) { return !access->writes || suits(access); });
}

} // namespace looplift::analysis
