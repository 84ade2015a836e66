#include "analysis/Dependences.h"

#include "ir/Effort.h"
#include "ir/Print.h"

#include <fmt/format.h>

#include <algorithm>

namespace looplift::analysis {
namespace {

using namespace ir;

/// Whether some subscript is the loop's counter in both, which needs no help from isl.
bool pinsCounter(const Accesses &accesses, const Access &a, const Access &b, const Stmt &loop) {
  for (std::size_t at = 0; at < a.subscripts.size(); ++at) {
    const Polynomial &subscript = a.subscripts[at];
    const int overlap = at + 1 == a.subscripts.size() ? std::max(a.width(), b.width()) : 1;
    if (subscript == b.subscripts[at] && accesses.soleCounter(subscript) == loop.target &&
        std::abs(subscript.coefficient({loop.target})) >= overlap)
      return true;
  }
  return false;
}

} // namespace

Dependences::Dependences(const Accesses &accesses, Answers &answers)
    : accesses(accesses), answers(answers) {
  for (const Access &writer : accesses.all) {
    if (!writer.writes)
      continue;
    spend(accesses.all.size());
    for (const Access &other : accesses.all)
      if ((!other.writes || &other >= &writer) && mayConflict(writer, other))
        pairs.emplace_back(&writer, &other);
  }
}

Independence Dependences::across(const Stmt &loop, const std::set<Array> &ignored) const {
  Independence answer{boolean(true)};
  spend(pairs.size());
  for (const auto &[writer, other] : pairs) {
    const bool first = writer->context.isInside(loop);
    const bool second = other->context.isInside(loop);
    if (ignored.contains(writer->array()) || (!first && !second) ||
        (first && second && pinsCounter(accesses, *writer, *other, loop)))
      continue;
    const DependenceRelation relation(accesses, *writer, *other);
    const std::string crossing =
        first && second ? DependenceRelation::distance(loop) + " != 0" : "0 = 0";
    if (relation.noneWith(crossing, answers))
      continue;
    const Expr condition = relation.conditionForNoneWith(crossing);
    if (!condition)
      return {{}, writer, other};
    const std::vector<Expr> known = conjunctsOf(answer.condition);
    answer = {answer.condition, writer, other};
    for (const Expr conjunct : conjunctsOf(condition))
      if (std::ranges::count(known, conjunct) == 0)
        answer.condition = binary(Op::And, answer.condition, conjunct);
  }
  return answer;
}

bool Dependences::canSplit(const Stmt &loop, const std::set<const Stmt *> &early) const {
  return std::ranges::all_of(pairs, [&](auto pair) {
    auto [first, second] = pair;
    if (early.contains(first->stmt) == early.contains(second->stmt))
      return true;
    if (!early.contains(first->stmt))
      std::swap(first, second);
    return pinsCounter(accesses, *first, *second, loop) ||
           DependenceRelation(accesses, *first, *second)
               .noneWith(DependenceRelation::distance(loop) + " < 0", answers);
  });
}

bool Dependences::allowsWavefront(std::span<const Stmt *const> loops,
                                  std::span<const int> weights) const {
  // Wherever the second iteration comes later, so must its wave; and likewise earlier.
  std::string wave = "0";
  std::string same = "0 = 0";
  std::string later = "1 = 0";
  std::string earlier = "1 = 0";
  for (std::size_t at = 0; at < loops.size(); ++at) {
    const std::string distance = DependenceRelation::distance(*loops[at]);
    wave += fmt::format(" + {}*{}", weights[at], distance);
    later += fmt::format(" or ({} and {} > 0)", same, distance);
    earlier += fmt::format(" or ({} and {} < 0)", same, distance);
    same += fmt::format(" and {} = 0", distance);
  }
  const std::string violated =
      fmt::format("(({0}) and {2} <= 0) or (({1}) and {2} >= 0)", later, earlier, wave);
  return std::ranges::all_of(pairs, [&](auto pair) {
    const auto [first, second] = pair;
    return first->context.isInside(*loops.back()) && second->context.isInside(*loops.back()) &&
           DependenceRelation(accesses, *first, *second).noneWith(violated, answers);
  });
}

std::string print(const Body &body, const Dependences &dependences) {
  std::string text;
  forEachStmt(body, [&](const Stmt &loop) {
    if (loop.kind != Stmt::Kind::For)
      return;
    const auto [condition, writer, other] = dependences.across(loop);
    text += fmt::format("  loop {}: ", describe(loop.target));
    if (!condition)
      text += fmt::format("{} meets {}\n", describe(writer->load), describe(other->load));
    else
      text += writer ? fmt::format("independent if {}\n", describe(condition)) : "independent\n";
  });
  return text;
}

} // namespace looplift::analysis
