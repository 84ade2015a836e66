#include "analysis/Accesses.h"

#include "analysis/Delinearize.h"
#include "ir/Address.h"
#include "ir/Print.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace looplift::analysis {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

constexpr std::int64_t PointerBytes = 8;
/// The runtime's maxTables.
constexpr std::size_t MostTables = 7;

/// The step between a table's entries: what the subscripts on the way multiply by.
std::int64_t entryBytes(Expr address) {
  std::int64_t bytes = 0;
  for (; address != baseOf(address); address = address[0])
    if (address->op == Op::Index)
      bytes = std::gcd(bytes, polynomialOf(address[2]).content());
  return bytes == 0 ? PointerBytes : bytes;
}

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
      context.exact = context.exact && effectsOf(stmt).left.empty();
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
    else if (stmt.kind == Kind::Assign && stmt.target->op == Op::Element)
      read(stmt.target[1], here);

    Context inside = context;
    if (stmt.kind == Kind::Assume) {
      bool exact = true;
      const Expr provable = understood(stmt.value, here, exact);
      into.obligations.push_back({here, stmt.value, exact ? provable : Expr()});
    } else if (stmt.kind == Kind::If) {
      inside = under(stmt.value, here).context;
      if (!stmt.otherwise.empty())
        collect(stmt.otherwise, under(unary(Op::Not, stmt.value), here).context);
    } else if (isLoop(stmt)) {
      inside.exact = inside.exact && stmt.kind == Kind::For && effectsOf(stmt).left.empty();
      if (stmt.kind == Kind::For) {
        into.loops[&stmt] = here;
        inside.loops.push_back(&stmt);
      }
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
      // `k - 5 < 20` may be meant to wrap, and `k + 1 < n` is not.
      const Polynomial left = valueOf(condition[0], where, false);
      const Polynomial right = valueOf(condition[1], where, false);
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
    into.obligations.push_back({where, condition, condition});
  }

  Polynomial valueOf(Expr expr, const Occurrence &where, bool maySubtract) {
    return polynomialOf(expr, [&](Expr part, const Polynomial &value) {
      if (!into.varies(part) || !into.isPure(part) || (!maySubtract && hasNegativeTerm(value)))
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

  /// Fills in the path to the address's base, and gives the bytes from there.
  Polynomial follow(Expr address, Access &access) {
    const Expr base = baseOf(address);
    if (base->op == Op::Load) {
      const Table table{entryBytes(base[0]), memberOffset(base[0])};
      const Polynomial entry = follow(base[0], access) - table.offset;
      access.array.tables.push_back(table);
      access.rows.push_back(entry.dividedBy(table.stride));
    } else {
      access.array.root = base;
    }
    for (Expr step = address; step != base; step = step[0])
      if (step->op == Op::Index) {
        read(step[1], access);
        read(step[2], access);
      }
    return recombined(valueOf(address, access, true) - polynomialOf(base));
  }

  void add(Expr load, bool writes, const Occurrence &where) {
    Access access{where, load, {}, writes};
    access.byte = follow(load[0], access);
    const Expr root = access.array.root;
    if (!into.refusal && (root->op != Op::Variable || into.varies(root)))
      into.refusal = {Reason::IrregularPointer, where.stmt->where,
                      fmt::format("'{}' does not stay within one array", describe(root))};
    if (!into.refusal && writes && load->type == Type::Pointer)
      into.refusal = {Reason::IrregularPointer, where.stmt->where,
                      fmt::format("a pointer is stored in '{}'", describe(load))};
    if (!into.refusal && access.rows.size() > MostTables)
      into.refusal = {Reason::Limit, where.stmt->where,
                      fmt::format("'{}' passes through too many pointers", describe(load))};
    into.all.push_back(std::move(access));
  }

  Accesses &into;
};

} // namespace

bool Context::isInside(const Stmt &loop) const {
  return std::ranges::find(loops, &loop) != loops.end();
}

Accesses::Accesses(const Body &body) : assigned(effectsOf(body).assigned) {
  forEachStmt(body, [&](const Stmt &stmt) {
    if (stmt.kind == Kind::For)
      counters.insert(stmt.target);
  });
  Collector(*this).collect(body, {.exact = true});
  for (const Access &access : all)
    if (access.writes && !strides.contains(access.array))
      strides[access.array] = delinearize(*this, access.array);
}

bool Accesses::varies(Expr expr) const {
  return anyOf(expr, [&](Expr part) { return part->op == Op::Load || assigned.contains(part); });
}

bool Accesses::varies(const Polynomial &polynomial) const {
  return polynomial.hasAtom([&](Expr atom) { return varies(atom); });
}

bool Accesses::isPure(Expr expr) const {
  return !anyOf(expr, [&](Expr part) {
    return part->op == Op::Load || (assigned.contains(part) && !counters.contains(part));
  });
}

bool Accesses::rereads(const Access &access) const {
  const auto depends = [&](const Polynomial &subscript) {
    return subscript.hasAtom([&](Expr atom) { return !isPure(atom); });
  };
  return !access.writes && access.context.exact && !depends(access.byte) &&
         std::ranges::none_of(access.rows, depends) &&
         std::any_of(all.data(), &access, [&](const Access &earlier) {
           return earlier.writes && earlier.load == access.load && earlier.stmt != access.stmt &&
                  earlier.context == access.context;
         });
}

bool Accesses::isRectangular(const Stmt &loop) const {
  return !varies(loop.value) && !varies(loop.limit);
}

Polynomial Accesses::varyingPart(const Polynomial &polynomial) const {
  return polynomial.termsWith([&](Expr atom) { return varies(atom); });
}

Expr Accesses::soleCounter(const Polynomial &polynomial) const {
  const Polynomial part = varyingPart(polynomial);
  if (part.terms().size() != 1)
    return {};
  const Monomial &monomial = part.terms().begin()->first;
  return monomial.size() == 1 && isCounter(monomial[0]) ? monomial[0] : Expr();
}

bool mayShiftOut(Expr expr) {
  return expr->type == Type::I32 &&
         anyOf(expr, [](Expr part) { return part->op == Op::ShiftLeft; });
}

bool mayConflict(const Access &a, const Access &b) {
  if (a.array != b.array || (!a.writes && !b.writes))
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

} // namespace looplift::analysis
