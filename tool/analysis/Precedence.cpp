#include "analysis/Precedence.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace looplift::analysis {
namespace {

using namespace ir;

/// The constraint that the second's iteration is the later one, or else the same.
std::string isLater(const Access &first, const Access &second, bool orSame) {
  std::string same = "0 = 0";
  std::string later = "1 = 0";
  for (const auto [mine, theirs] : llvm::zip(first.context.loops, second.context.loops)) {
    if (mine != theirs)
      break;
    later += fmt::format(" or ({} and {} > 0)", same, DependenceRelation::distance(*mine));
    same += fmt::format(" and {} = 0", DependenceRelation::distance(*mine));
  }
  return orSame ? fmt::format("{} or ({})", later, same) : later;
}

} // namespace

Precedence::Precedence(const Body &body, const Accesses &accesses, Answers &answers)
    : accesses(accesses), answers(answers) {
  noteArms(body, {});
}

void Precedence::noteArms(const Body &body, const Arms &round) {
  for (const Stmt &stmt : body) {
    arms[&stmt] = round;
    for (const Body *part : {&stmt.body, &stmt.otherwise}) {
      Arms inner = round;
      if (stmt.kind == Stmt::Kind::If)
        inner.emplace_back(&stmt, part);
      noteArms(*part, inner);
    }
  }
}

bool Precedence::comesFirstInIteration(const Access &first, const Access &second) const {
  const Arms &mine = arms.at(first.stmt);
  const Arms &theirs = arms.at(second.stmt);
  const auto [a, b] = std::ranges::mismatch(mine, theirs);
  const bool excludes = a != mine.end() && b != theirs.end() && a->first == b->first;
  return !excludes && &first < &second;
}

bool Precedence::mayMeet(const Access &first, const Access &second, bool inOneIteration) const {
  return mayConflict(first, second) &&
         !DependenceRelation(accesses, first, second)
              .noneWith(isLater(first, second, inOneIteration), answers);
}

bool Precedence::mayPrecede(const Access &first, const Access &second) const {
  return mayMeet(first, second, comesFirstInIteration(first, second));
}

bool Precedence::mayBeCarried(const Access &first, const Access &second) const {
  return mayMeet(first, second, false);
}

Expr Precedence::conditionAgainst(const Access &first, const Access &second) const {
  return DependenceRelation(accesses, first, second)
      .conditionForNoneWith(isLater(first, second, comesFirstInIteration(first, second)));
}

} // namespace looplift::analysis
