// An object's parts are all computed before any is stored, which hides that each is a sum.
//   t = s->im + z[i].im; s->re = s->re + z[i].re; s->im = t;
//   t = z[i].im;         s->re = s->re + z[i].re; s->im = s->im + t;
#include "ir/Address.h"
#include "normalize/Passes.h"

namespace looplift::normalize {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

/// The address without its members and constant subscripts, and the bytes that those add.
std::pair<Expr, std::int64_t> objectOf(Expr address) {
  std::int64_t offset = 0;
  for (; isStep(address); address = address[0]) {
    if (address->op == Op::Index) {
      const auto bytes = asInteger(
          binary(Op::Multiply, convert(Type::I64, address[1]), convert(Type::I64, address[2])));
      if (!bytes)
        break;
      offset += *bytes;
    }
    offset += address->integer;
  }
  return {address, offset};
}

bool areOtherParts(Expr first, Expr second) {
  const auto [object, offset] = objectOf(first[0]);
  const auto [otherObject, otherOffset] = objectOf(second[0]);
  return object == otherObject && (offset + sizeOf(first->type) <= otherOffset ||
                                   otherOffset + sizeOf(second->type) <= offset);
}

/// Gives each term a variable, and returns the value in terms of those.
Expr withTermsKept(Expr value, Expr cell, const Location &where, Body &into) {
  return rewrite(value, [&](Expr part) {
    if (mentions(part, cell))
      return part == cell ? cell : Expr();
    const Expr term = variable("", part->type);
    append(into, {declare(term, where), assign(term, part, where)});
    return term;
  });
}

/// Moves the additions that give the value of `list[store]` into it, if nothing between changes
/// the cell. The temporary keeps its value. Returns how many statements it has put before the
/// store.
std::size_t accumulate(Body &list, std::size_t store) {
  const Expr cell = list[store].target;
  const Expr temporary = list[store].value;
  for (std::size_t at = store; at-- > 0;) {
    const Stmt &stmt = list[at];
    if ((stmt.kind != Kind::Assign && stmt.kind != Kind::Declare) ||
        (isStore(stmt) ? !areOtherParts(stmt.target, cell) : mentions(cell, storageSetBy(stmt))))
      break;
    if (stmt.target != temporary)
      continue;
    if (stmt.kind != Kind::Assign || !addsTo(stmt.value, cell))
      break;
    Body terms;
    list[store].value = list[at].value = withTermsKept(stmt.value, cell, stmt.where, terms);
    list.insert(list.begin() + static_cast<std::ptrdiff_t>(at), terms.begin(), terms.end());
    return terms.size();
  }
  return 0;
}

} // namespace

bool addsTo(Expr value, Expr cell) {
  if (value == cell)
    return true;
  if (value->op == Op::Convert)
    return isFloat(value[0]->type) && addsTo(value[0], cell);
  if ((value->op != Op::Add && value->op != Op::Subtract) ||
      mentions(value[0], cell) == mentions(value[1], cell))
    return false;
  return addsTo(value[0], cell) || (value->op == Op::Add && addsTo(value[1], cell));
}

void accumulateInPlace(Body &body) {
  const ExprSet changing = effectsOf(body).assigned;
  const Stores stores(body, changing);
  // Short loops may yet be unrolled.
  ExprSet moving = changing;
  forEachStmt(body, [&](const Stmt &stmt) {
    if (stmt.kind == Kind::For && asInteger(tripCount(stmt)).value_or(INT64_MAX) <= MostSums)
      moving.erase(stmt.target);
  });
  const auto setsFixedCell = [&](const Stmt &stmt) {
    return isStore(stmt) && isFloat(stmt.target->type) && stmt.value->op == Op::Variable &&
           !mentionsAny(stmt.target, moving) && !stores.reach(stmt.target[0]);
  };
  for (Stmt &outer : body)
    if (hasLoop(outer))
      for (Body *const arm : {&outer.body, &outer.otherwise})
        forEachBody(*arm, [&](Body &list) {
          for (std::size_t at = 0; at < list.size(); ++at)
            if (setsFixedCell(list[at]))
              at += accumulate(list, at);
        });
}

} // namespace looplift::normalize
