#include "analysis/Accesses.h"

#include "analysis/SureStores.h"
#include "ir/Print.h"

#include <fmt/format.h>

#include <algorithm>

namespace looplift::analysis {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

bool hasNegativeTerm(const Polynomial &polynomial) {
  return std::ranges::any_of(polynomial.terms(), [](const auto &term) { return term.second < 0; });
}

/// No subscript has such a factor, but a hash does.
bool hasHugeTerm(const Polynomial &polynomial) {
  constexpr std::int64_t Huge = std::int64_t{1} << 40;
  return std::ranges::any_of(polynomial.terms(), [](const auto &term) {
    return !term.first.empty() && (term.second > Huge || term.second < -Huge);
  });
}

class Collector {
public:
  explicit Collector(Accesses &into) : into(into) {}

  void collect(const Body &body, Context context) {
    for (const Stmt &stmt : body) {
      collect(stmt, context);
      context.exact = context.exact && !mayLeave(stmt);
    }
  }

private:
  void collect(const Stmt &stmt, const Context &context) {
    const Occurrence here{&stmt, context, {}};
    for (const Expr operand : {stmt.value, stmt.limit})
      if (operand)
        read(operand, here);
    if (isStore(stmt))
      add(stmt.target, true, here);
    else if (stmt.target && stmt.target->op == Op::Element)
      read(stmt.target[1], here);

    Context inside = context;
    switch (stmt.kind) {
    case Kind::Require: {
      bool exact = true;
      const Expr provable = understood(stmt.value, here, exact);
      into.obligations.push_back({here, stmt.value, exact ? provable : Expr()});
      break;
    }
    case Kind::If:
      inside = under(stmt.value, here).context;
      if (!stmt.otherwise.empty())
        collect(stmt.otherwise, under(unary(Op::Not, stmt.value), here).context);
      break;
    case Kind::For:
      inside.exact = inside.exact && !mayLeave(stmt);
      into.loops[&stmt] = here;
      inside.loops.push_back(&stmt);
      break;
    case Kind::Loop:
    case Kind::Reduce:
      inside.exact = false;
      break;
    case Kind::Declare:
    case Kind::Assign:
    case Kind::Block:
    case Kind::Leave:
    case Kind::Visit:
      break;
    }
    collect(stmt.body, inside);
  }

  Occurrence under(Expr condition, const Occurrence &outer) {
    Occurrence inner = outer;
    inner.guards.push_back(condition);
    const Expr known = understood(condition, outer, inner.context.exact);
    if (known != boolean(true))
      for (const Expr conjunct : conjunctsOf(known))
        inner.context.conditions.push_back(conjunct);
    return inner;
  }

  /// Something that the condition implies, in the form of Context::conditions.
  Expr understood(Expr condition, const Occurrence &where, bool &exact) {
    if (!into.varies(condition))
      return condition;
    if (condition->op == Op::And || condition->op == Op::Or)
      return binary(condition->op, understood(condition[0], where, exact),
                    understood(condition[1], where, exact));
    if (isComparison(condition->op) && !isFloat(condition[0]->type) && into.isPure(condition)) {
      const Polynomial left = valueOf(condition[0], where);
      const Polynomial right = valueOf(condition[1], where);
      const bool signless = condition->op >= Op::Less && condition[0]->type == Type::U64;
      const auto wraps = [&](const Polynomial &side) {
        return into.varies(side) && hasNegativeTerm(side);
      };
      if (!hasHugeTerm(left - right) && (!signless || (!wraps(left) && !wraps(right)))) {
        if (signless)
          oblige(
              binary(Op::And, fitsIn(Type::U64, left.toExpr()), fitsIn(Type::U64, right.toExpr())),
              where);
        return binary(condition->op, left.toExpr(), right.toExpr());
      }
    }
    exact = false;
    return boolean(true);
  }

  void oblige(Expr condition, const Occurrence &where) {
    if (condition != boolean(true))
      into.obligations.push_back({where, condition, condition});
  }

  /// `k - 5 < 20` may be meant to wrap, and `k + 1 < n` is not.
  Polynomial valueOf(Expr expr, const Occurrence &where) {
    return polynomialOf(expr, [&](Expr part, const Polynomial &value) {
      if (!into.varies(part) || !into.isPure(part) || hasNegativeTerm(value))
        return false;
      oblige(fitsIn(part->type, value.toExpr()), where);
      return true;
    });
  }

  void read(Expr expr, const Occurrence &where) {
    explore(expr, [&](Expr part) {
      if (part->op == Op::Load) {
        add(part, false, where);
        return false;
      }
      if ((part->op != Op::Select && part->op != Op::And && part->op != Op::Or) || !hasLoad(part))
        return true;
      read(part[0], where);
      const Expr negated = unary(Op::Not, part[0]);
      read(part[1], under(part->op == Op::Or ? negated : part[0], where));
      if (part->op == Op::Select)
        read(part[2], under(negated, where));
      return false;
    });
  }

  void add(Expr load, bool writes, const Occurrence &where) {
    read(load[0], where);
    oblige(provenanceOf(load).holds, where);
    Access &access = into.all.emplace_back(where, load, writes, subscriptsOf(load), byteOf(load));
    const Context &context = where.context;
    const Place place{access.array(), access.subscripts,  access.width(),
                      context.loops,  context.conditions, context.exact};
    access.place = places.try_emplace(place, places.size()).first->second;
    if (writes)
      into.written.insert(arrayOf(load));
  }

  using Place = std::tuple<Array, std::vector<Polynomial>, int, Loops, std::vector<Expr>, bool>;

  Accesses &into;
  std::map<Place, std::size_t> places;
};

} // namespace

bool Context::isInside(const Stmt &loop) const {
  return std::ranges::find(loops, &loop) != loops.end();
}

Accesses::Accesses(const Body &body) : Variance(body) {
  Collector(*this).collect(body, {.exact = true});
}

bool Accesses::rereads(const Access &access) const {
  return !access.writes && access.context.exact &&
         std::ranges::all_of(access.subscripts,
                             [&](const Polynomial &subscript) { return isPure(subscript); }) &&
         std::any_of(all.data(), &access, [&](const Access &earlier) {
           return earlier.writes && earlier.place == access.place && earlier.stmt != access.stmt;
         });
}

std::vector<const Access *> Accesses::to(const Array &array) const {
  std::vector<const Access *> found;
  for (const Access &access : all)
    if (access.array() == array)
      found.push_back(&access);
  return found;
}

const Access &Accesses::of(Expr load) const { return *std::ranges::find(all, load, &Access::load); }

bool mayShiftOut(Expr expr) {
  return expr->type == Type::I32 &&
         anyOf(expr, [](Expr part) { return part->op == Op::ShiftLeft; });
}

bool mayConflict(const Access &a, const Access &b) {
  if ((!a.writes && !b.writes) || a.array() != b.array())
    return false;
  for (std::size_t at = 0; at < a.subscripts.size(); ++at) {
    const auto x = a.subscripts[at].asConstant();
    const auto y = b.subscripts[at].asConstant();
    const bool bytes = at + 1 == a.subscripts.size();
    if (x && y && (*x + (bytes ? a.width() : 1) <= *y || *y + (bytes ? b.width() : 1) <= *x))
      return false;
  }
  return true;
}

std::string print(const Accesses &accesses) {
  Printer printer(Printer::Detail::Subscript);
  std::string text;
  for (const Access &access : accesses.all) {
    text += fmt::format("  {}{} {}", access.context.exact ? "" : "may ",
                        access.writes ? "write" : "read", printer.print(access.load));
    for (const Stmt *loop : access.context.loops)
      text += " for " + printer.nameOf(loop->target);
    for (const Expr condition : access.context.conditions)
      text += " if " + printer.print(condition);
    text += "\n";
  }
  return text;
}

} // namespace looplift::analysis
