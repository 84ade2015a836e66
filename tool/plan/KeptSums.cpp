#include "plan/KeptSums.h"

#include "ir/Math.h"

#include <algorithm>

namespace looplift::plan {
namespace {

using namespace ir;

/// Whether no integer and no condition depends on these variables.
bool steerNothing(const Body &body, ExprSet values) {
  for (std::size_t known = 0; known != values.size();) {
    known = values.size();
    forEachStmt(body, [&](const Stmt &stmt) {
      if (stmt.kind == Stmt::Kind::Assign && !isStore(stmt) && mentionsAny(stmt.value, values))
        values.insert(storageSetBy(stmt));
    });
  }
  bool steers = false;
  forEachStmt(body, [&](const Stmt &stmt) {
    for (const Expr operand : operandsOf(stmt))
      steers = steers || anyOf(operand, [&](Expr part) {
                 return !isFloat(part->type) && mentionsAny(part, values);
               });
  });
  return !steers;
}

/// Null if the variable is not made of sums by arithmetic that rounds as the host's does.
Expr onDevice(Expr late, const ExprSet &all, Division &division) {
  const auto defined = std::ranges::find(division.after, late, &Definition::variable);
  if (defined != division.after.end()) {
    bool can = true;
    const Expr value = rewrite(defined->value, [&](Expr part) {
      can = can && part->op != Op::Load &&
            (part->op != Op::Call || mathFunction(part->name) == Accuracy::Exact) &&
            (isFloat(part->type) || (part->op != Op::Divide && part->op != Op::Remainder));
      const Expr inner = all.contains(part) ? onDevice(part, all, division) : Expr();
      can = can && (inner || !all.contains(part));
      return inner;
    });
    return can ? value : Expr();
  }
  for (const Part &part : division.parts)
    for (const auto &[sum, final] : part.finals)
      if (const auto entry = part.initial.find(sum);
          final == late && entry != part.initial.end() && isFloat(late->type)) {
        const Expr place =
            division.keptSums.try_emplace(late, variable(late->name + "_kept", Type::Pointer))
                .first->second;
        return binary(Op::Add, entry->second,
                      call(late->type == Type::F32 ? "looplift::keptFloat" : "looplift::keptDouble",
                           late->type, {place}));
      }
  return {};
}

} // namespace

bool useKeptSums(Body &body, const ExprSet &late, Division &division) {
  ExprMap values;
  ExprSet used;
  for (const Expr read : effectsOf(body).read)
    if (late.contains(read)) {
      used.insert(read);
      values[read] = onDevice(read, late, division);
      if (!values[read])
        return false;
    }
  if (used.empty())
    return true;
  if (!steerNothing(body, used))
    return false;
  substitute(body, values);
  return true;
}

} // namespace looplift::plan
