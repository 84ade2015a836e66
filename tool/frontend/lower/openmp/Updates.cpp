#include "frontend/lower/openmp/Updates.h"

#include "ir/Intrinsic.h"

#include <llvm/ADT/STLExtras.h>

#include <limits>

namespace looplift::frontend::lower {

using ir::Expr;
using ir::Op;
using Kind = ir::Stmt::Kind;

namespace {

constexpr int maxCopiedSize = 200;

/// Variables first, since the address of a cell may use them.
Expr current(Expr expr, const ir::ExprMap &values) {
  return ir::rewrite(expr, [&](Expr part) {
    if (part->op == Op::Load)
      part = ir::load(part->type, current(part[0], values));
    const auto known = values.find(part);
    return known != values.end() ? known->second : part->op == Op::Load ? part : Expr();
  });
}

bool execute(const ir::Body &body, ir::ExprMap &values) {
  ir::ExprSet declared;
  for (const ir::Stmt &each : body) {
    if (each.kind == Kind::Declare) {
      declared.insert(each.target);
    } else if (each.kind == Kind::Assign && each.target->op != Op::Element) {
      const Expr value = current(each.value, values);
      const Expr target = each.target;
      values[target->op == Op::Load ? ir::load(target->type, current(target[0], values)) : target] =
          value;
    } else if (each.kind == Kind::If) {
      const Expr condition = current(each.value, values);
      ir::ExprMap otherwise = values;
      if (!execute(each.body, values) || !execute(each.otherwise, otherwise))
        return false;
      for (const auto &[target, value] : otherwise)
        values.emplace(target, target);
      for (auto &[target, value] : values)
        value = ir::select(condition, value, otherwise.emplace(target, target).first->second);
    } else {
      return false;
    }
  }
  std::erase_if(values, [&](const auto &entry) { return declared.contains(entry.first); });
  return true;
}

/// Follows one list of statements.
class Follower {
public:
  Follower(Expr variable, std::vector<Expr> &updates) : variable(variable), updates(&updates) {}

  bool follow(const ir::Body &body) {
    declared.clear();
    return llvm::all_of(body, [&](const ir::Stmt &each) { return follow(each); });
  }

private:
  bool follow(const ir::Stmt &each) {
    if (each.kind == Kind::Declare) {
      declared.insert(each.target);
      return true;
    }
    if (each.kind == Kind::Assign && each.target->op == Op::Variable)
      return assign({{each.target, each.value}});
    if (llvm::any_of(ir::operandsOf(each), [&](Expr operand) { return depends(operand); })) {
      const auto values = each.kind == Kind::If ? valuesAfter({each}) : std::nullopt;
      return values && assign(*values);
    }
    const ir::Effects effects = ir::effectsOf(each);
    if (ir::isLoop(each))
      forget(effects.assigned, !effects.stored.empty());
    if ((!each.body.empty() && !Follower(*this).follow(each.body)) ||
        (!each.otherwise.empty() && !Follower(*this).follow(each.otherwise)))
      return false;
    forget(effects.assigned, !effects.stored.empty());
    return true;
  }

  /// All at once.
  bool assign(ir::ExprMap values) {
    ir::ExprSet assigned;
    for (auto &[target, value] : values) {
      if (target->op != Op::Variable || ir::mentionsAny(value, outdated))
        return false;
      value = ir::substitute(value, copies);
      if (target == variable)
        updates->push_back(value);
      else if (ir::mentions(value, variable) && !declared.contains(target))
        return false;
      assigned.insert(target);
    }
    forget(assigned, false);
    for (const auto &[target, value] : values) {
      if (!declared.contains(target))
        continue;
      outdated.erase(target);
      if (!ir::mentionsAny(value, assigned) && ir::treeSize(value, maxCopiedSize) < maxCopiedSize)
        copies[target] = value;
      else if (ir::mentions(value, variable))
        outdated.insert(target);
    }
    return true;
  }

  [[nodiscard]] bool depends(Expr expr) const {
    return ir::mentionsAny(expr, outdated) || ir::mentions(ir::substitute(expr, copies), variable);
  }

  void forget(const ir::ExprSet &assigned, bool stores) {
    std::erase_if(copies, [&](const auto &copy) {
      const auto &[name, value] = copy;
      if (!assigned.contains(name) && !ir::mentionsAny(value, assigned) &&
          !(stores && ir::hasLoad(value)))
        return false;
      if (ir::mentions(value, variable))
        outdated.insert(name);
      return true;
    });
  }

  Expr variable;
  std::vector<Expr> *updates;
  ir::ExprSet declared;
  ir::ExprMap copies;
  /// What was made from the variable, and has no expression any longer.
  ir::ExprSet outdated;
};

class Matcher {
public:
  Matcher(Expr target, Op op) : target(target), op(op) {}

  bool match(Expr value) {
    value = bare(value);
    if (value == target)
      return true;
    if (value->op == Op::Select)
      return matchChoice(value[0], value[1], value[2]);
    // Once a term is true, so is the result.
    if ((op == Op::Or || op == Op::And) && ir::asInteger(value))
      return (value->integer != 0) == (op == Op::Or) && addTerm(value);
    if (op == Op::Add && value->op == Op::Subtract)
      return match(value[0]) && addTerm(value[1]);
    return applies(value) && matchPair(value[0], value[1]);
  }

  Update update;

private:
  [[nodiscard]] Expr bare(Expr value) const { return unconverted(value, op, target->type); }
  [[nodiscard]] bool uses(Expr value) const { return ir::mentions(value, target); }

  [[nodiscard]] bool applies(Expr value) const {
    if (value->op == Op::Call)
      return (op == Op::Max && ir::calleeOf(value) == ir::Intrinsic::Maximum) ||
             (op == Op::Min && ir::calleeOf(value) == ir::Intrinsic::Minimum);
    return value->op == op || (op == Op::Or && value->op == Op::BitOr) ||
           (op == Op::And && value->op == Op::BitAnd && target->type == ir::Type::Bool);
  }

  bool addTerm(Expr term) {
    update.terms.push_back(term);
    return !uses(term);
  }

  bool matchPair(Expr a, Expr b) {
    return uses(a) ? match(a) && addTerm(b) : match(b) && addTerm(a);
  }

  bool matchChoice(Expr condition, Expr then, Expr otherwise) {
    if (!uses(condition)) {
      update.conditions.push_back(condition);
      return match(then) && match(otherwise);
    }
    if (condition->op == Op::Not)
      return matchChoice(condition[0], otherwise, then);
    if (condition->op == Op::And && uses(condition[0]) != uses(condition[1])) {
      const std::size_t own = uses(condition[0]) ? 0 : 1;
      update.conditions.push_back(condition[1 - own]);
      return match(otherwise) && matchChoice(condition[own], then, otherwise);
    }
    if (condition->op < Op::Less || condition->op > Op::GreaterEqual)
      return false;
    const bool isFirstLess = condition->op <= Op::LessEqual;
    const Expr less = bare(condition[isFirstLess ? 0 : 1]);
    const Expr greater = bare(condition[isFirstLess ? 1 : 0]);
    const bool picks = op == Op::Max
                           ? bare(then) == greater && bare(otherwise) == less
                           : op == Op::Min && bare(then) == less && bare(otherwise) == greater;
    return picks && matchPair(less, greater);
  }

  Expr target;
  Op op;
};

} // namespace

bool isIdempotent(Op op) { return op != Op::Add && op != Op::Multiply && op != Op::BitXor; }

Expr identityOf(Op op, ir::Type type) {
  if (op == Op::Min || op == Op::Max) {
    const double infinity = std::numeric_limits<double>::infinity();
    if (ir::isFloat(type))
      return ir::real(type, op == Op::Min ? infinity : -infinity);
    const std::uint64_t sign = ir::isSigned(type) ? 1UL << (8 * ir::sizeOf(type) - 1) : 0;
    return ir::integer(type, static_cast<std::int64_t>(op == Op::Min ? ~sign : sign));
  }
  const int value = op == Op::BitAnd ? -1 : op == Op::Multiply || op == Op::And ? 1 : 0;
  return ir::convert(type, ir::integer(ir::Type::I32, value));
}

Expr unconverted(Expr term, Op op, ir::Type target) {
  if ((op == Op::Or || op == Op::And) && term->op == Op::NotEqual &&
      term[1] == ir::zero(term[1]->type))
    return unconverted(term[0], op, target);
  if (term->op != Op::Convert)
    return term;
  const ir::Type from = term[0]->type;
  const bool isInteger = ir::isInteger(from) && ir::isInteger(term->type);
  const bool wrapsAlike = !isIdempotent(op) || op == Op::BitOr || op == Op::BitAnd ||
                          ir::sizeOf(target) < ir::sizeOf(ir::Type::I32);
  const bool isHarmless = isInteger
                              ? ir::holdsAllOf(term->type, from) ||
                                    (wrapsAlike && ir::sizeOf(term->type) >= ir::sizeOf(target))
                              : ir::isFloat(from) && ir::isFloat(term->type);
  return isHarmless ? unconverted(term[0], op, target) : term;
}

std::optional<std::vector<Expr>> updatesOf(const ir::Body &body, Expr variable) {
  std::vector<Expr> updates;
  return Follower(variable, updates).follow(body) ? std::optional(updates) : std::nullopt;
}

std::optional<ir::ExprMap> valuesAfter(const ir::Body &body) {
  ir::ExprMap values;
  return execute(body, values) ? std::optional(values) : std::nullopt;
}

std::optional<Update> asUpdate(Expr value, Expr target, Op op) {
  Matcher matcher(target, op);
  return matcher.match(value) ? std::optional(matcher.update) : std::nullopt;
}

} // namespace looplift::frontend::lower
