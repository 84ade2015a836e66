// Frees a loop from a scalar that tests of one pair of values always assign between them.
//   if (d > 0) x = d; else if (d <= 0) x = 0;      require (d is a number); x = 0; if (d > 0) ...
// Only a NaN would let the previous iteration's value through, and then the host runs the loop.
#include "ir/Address.h"
#include "ir/Liveness.h"
#include "transform/HeldBack.h"
#include "transform/Rewriting.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>

#include <cmath>

namespace looplift::transform {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

/// The comparison or flag that a condition evaluates first.
Expr firstTestOf(Expr condition) {
  const bool combines =
      condition->op == Op::And || condition->op == Op::Or || condition->op == Op::Not;
  return combines ? firstTestOf(condition[0]) : condition;
}

/// What all tests of the same operands give if the first is less than the second, equal to it or
/// greater: `sign` is -1, 0 or 1. A flag is true unless it is 0.
ExprMap answersFor(Expr test, int sign) {
  if (!isComparison(test->op))
    return {{test, boolean(sign != 0)}};
  ExprMap answers;
  for (const Op op :
       {Op::Equal, Op::NotEqual, Op::Less, Op::LessEqual, Op::Greater, Op::GreaterEqual})
    answers[binary(op, test[0], test[1])] = answers[binary(mirrored(op), test[1], test[0])] =
        binary(op, constant(sign), constant(0));
  std::erase_if(answers, [](const auto &entry) { return entry.first->op == Op::Constant; });
  return answers;
}

/// Follows the branches that the answers decide, for as long as the test's operands stay the same.
class Follower {
public:
  Follower(Expr test, int sign, const ExprSet &changing)
      : test(test), answers(answersFor(test, sign)), changing(changing) {}

  Body follow(llvm::ArrayRef<Stmt> list) {
    Body path;
    for (const Stmt &stmt : list) {
      const auto taken = stmt.kind == Kind::If && isSteady
                             ? asInteger(substitute(stmt.value, answers))
                             : std::nullopt;
      if (taken) {
        path.push_back(require(stmt.value));
        append(path, follow(*taken ? stmt.body : stmt.otherwise));
        continue;
      }
      isSteady = isSteady && !mentionsAny(test, effectsOf(stmt).assigned) &&
                 !Stores(stmt, changing).disturb(test);
      path.push_back(stmt);
    }
    return path;
  }

private:
  Expr test;
  ExprMap answers;
  const ExprSet &changing;
  bool isSteady = true;
};

/// Those of the scalars whose values at its start the code may use, or leave as they are.
ExprSet usedBy(Body code, const ExprSet &scalars, const ExprSet &changing) {
  for (const Expr scalar : scalars)
    code.push_back(assign(scalar, scalar));
  const Liveness liveness(code, changing);
  ExprSet used = scalars;
  std::erase_if(used, [&](Expr scalar) { return !liveness.atStart().contains(scalar); });
  return used;
}

/// What can stand in front of the statements, of which the first is an If, to show that they need
/// no earlier values.
Body preludeOf(llvm::ArrayRef<Stmt> rest, const ExprSet &carried, const ExprSet &changing) {
  const Stmt &first = rest.front();
  const Expr test = firstTestOf(first.value);
  ExprSet freed = effectsOf(first).assigned;
  std::erase_if(freed, [&](Expr storage) {
    return storage->op != Op::Variable || !carried.contains(storage);
  });
  if (freed.empty() || !effectsOf(rest.vec()).left.empty())
    return {};
  freed = usedBy(rest.vec(), freed, changing);
  for (const int sign : {-1, 0, 1})
    for (const Expr used : usedBy(Follower(test, sign, changing).follow(rest), freed, changing))
      freed.erase(used);
  Body prelude;
  if (!freed.empty() && isComparison(test->op) && isFloat(test[0]->type))
    prelude.push_back(require(binary(Op::Or, binary(Op::LessEqual, test[0], test[1]),
                                     binary(Op::Greater, test[0], test[1])),
                              first.where));
  for (const Expr scalar : freed)
    prelude.push_back(assign(scalar, zero(scalar->type), first.where));
  return prelude;
}

NestOutcome complete(const NestPtr &nest, const SiteIR &site, Context &context) {
  const Stmt *loop = handsOnScalars(nest) ? heldBackLoop(nest, site, context) : nullptr;
  const ExprSet carried = loop ? carriedBy(*loop, *nest) : ExprSet();
  if (carried.empty())
    return unchanged(nest);
  const ExprSet changing = effectsOf(nest->body).assigned;
  Nest changed = *nest;
  forEachBody(changed.body, [&](Body &list) {
    Body result;
    for (std::size_t at = 0; at < list.size(); ++at) {
      if (list[at].kind == Kind::If)
        append(result, preludeOf(llvm::ArrayRef(list).drop_front(at), carried, changing));
      result.push_back(list[at]);
    }
    list = std::move(result);
  });
  if (changed.body == nest->body)
    return unchanged(nest);
  if (hasRequire(changed.body) && !hasRequire(nest->body))
    changed.remarks.emplace_back("unless a NaN passes none of its tests");
  const NestPtr freed = share(std::move(changed));
  // A nest that is refused either way may yet be freed by a later pass.
  const double before = context.analyses.time({nest}, site);
  return unchanged(std::isinf(before) || context.analyses.time({freed}, site) < before ? freed
                                                                                       : nest);
}

} // namespace

Outcome joinComplements(SiteIR site, Context &context) {
  return forEachNest(site, [&](const NestPtr &nest) { return complete(nest, site, context); });
}

} // namespace looplift::transform
