// Removes a branch between loops that do the same, as those for aligned arrays and for others do
// once they are rerolled.
//   if (a % 16 == 0) for i ... a[i] = b[i]; else for j ... a[j] = b[j];      for i ... a[i] = b[i];
#include "ir/Address.h"
#include "normalize/Canonical.h"
#include "normalize/Passes.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace looplift::normalize {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

class Joiner {
public:
  explicit Joiner(Expr condition) : condition(condition) {}

  /// What both arms do, with the Requires of either.
  std::optional<Body> join(const Body &then, const Body &otherwise) {
    Body joined;
    auto a = then.begin();
    auto b = otherwise.begin();
    for (;; ++a, ++b) {
      for (; a != then.end() && isAside(*a); ++a)
        addAside(*a, true, joined);
      for (; b != otherwise.end() && isAside(*b); ++b)
        addAside(*b, false, joined);
      if (a == then.end() || b == otherwise.end())
        break;
      if (!match(*a, *b))
        return std::nullopt;
      std::optional<Body> body = join(a->body, b->body);
      std::optional<Body> other = body ? join(a->otherwise, b->otherwise) : std::nullopt;
      if (!other)
        return std::nullopt;
      Stmt &both = joined.emplace_back(*a);
      both.body = std::move(*body);
      both.otherwise = std::move(*other);
    }
    // What both arms declare is used after them.
    const bool losesValue =
        llvm::any_of(names, [&](const auto &name) { return ownOfThen.contains(name.first); });
    return a == then.end() && b == otherwise.end() && !losesValue ? std::optional(joined)
                                                                  : std::nullopt;
  }

private:
  static bool isAside(const Stmt &stmt) {
    return stmt.kind == Kind::Declare || (stmt.kind == Kind::Require && !stmt.limit);
  }

  void addAside(const Stmt &stmt, bool isThen, Body &to) {
    if (stmt.kind == Kind::Declare)
      (isThen ? ownOfThen : ownOfOther).insert(stmt.target);
    if (stmt.kind == Kind::Require)
      to.push_back(require(binary(Op::Or, isThen ? unary(Op::Not, condition) : condition,
                                  substitute(stmt.value, names)),
                           stmt.where));
    else if (isThen)
      to.push_back(stmt);
  }

  bool match(const Stmt &a, const Stmt &b) {
    if (a.kind != b.kind || a.step != b.step ||
        (a.kind != Kind::Assign && a.kind != Kind::For && a.kind != Kind::If))
      return false;
    const bool areOwn = ownOfThen.contains(a.target) && ownOfOther.contains(b.target);
    if ((a.kind == Kind::For || areOwn) && a.target->type == b.target->type &&
        !llvm::is_contained(llvm::make_second_range(names), a.target))
      names.try_emplace(b.target, a.target);
    const auto agree = [&](Expr one, Expr other) {
      return !one || canonical(one) == canonical(substitute(other, names));
    };
    return agree(a.target, b.target) && agree(a.value, b.value) && agree(a.limit, b.limit);
  }

  Expr condition;
  ExprSet ownOfThen;
  ExprSet ownOfOther;
  /// The variables of the first arm, by those of the second.
  ExprMap names;
};

} // namespace

void joinEqualArms(Body &body) {
  const ExprSet changing = effectsOf(body).assigned;
  forEachBody(body, [&](Body &list) {
    for (std::size_t at = list.size(); at-- > 0;) {
      const Stmt &stmt = list[at];
      // The user's text would still load the cells of a condition, which the footprints then lack.
      const auto isCell = [](Expr part) {
        return part->op == Op::Load && part->type != Type::Pointer && hasSubscript(part[0]);
      };
      if (stmt.kind != Kind::If || !hasLoop(stmt.otherwise) || anyOf(stmt.value, isCell))
        continue;
      const std::optional<Body> joined = Joiner(stmt.value).join(stmt.body, stmt.otherwise);
      if (joined && !mentionsAny(stmt.value, effectsOf(stmt).assigned) &&
          !Stores(stmt, changing).disturb(stmt.value))
        list.insert(list.erase(list.begin() + at), joined->begin(), joined->end());
    }
  });
}

} // namespace looplift::normalize
