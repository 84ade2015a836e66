#include "analysis/Dependences.h"

#include "analysis/RangeTest.h"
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
  std::map<std::pair<std::size_t, bool>, const Access *> firsts;
  std::map<Array, std::vector<const Access *>> distinct;
  for (const Access &access : accesses.all) {
    const auto [first, isNew] = firsts.try_emplace({access.place, access.writes}, &access);
    statements[first->second].push_back(access.stmt);
    if (isNew)
      distinct[access.array()].push_back(&access);
  }
  for (const Access &writer : accesses.all) {
    if (!writer.writes || !statements.contains(&writer))
      continue;
    const std::vector<const Access *> &others = distinct.at(writer.array());
    spend(others.size());
    for (const Access *other : others)
      if ((!other->writes || other >= &writer) && mayConflict(writer, *other))
        pairs.emplace_back(&writer, other);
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
    const Expr byRanges =
        first && second ? conditionOfRanges(accesses, *writer, *other, loop) : Expr();
    if (byRanges == boolean(true))
      continue;
    const DependenceRelation relation(accesses, *writer, *other);
    const std::string crossing =
        first && second ? DependenceRelation::distance(loop) + " != 0" : "0 = 0";
    if (relation.noneWith(crossing, answers))
      continue;
    const Expr condition = byRanges ? byRanges : relation.conditionForNoneWith(crossing);
    if (!condition)
      return {{}, writer, other};
    answer = {bothOf(answer.condition, condition), writer, other};
  }
  return answer;
}

bool Dependences::storeOneValue(const Access &a, const Access &b) const {
  if (!a.writes || !b.writes)
    return false;
  const Expr value = a.stmt->value;
  const auto storesIt = [&](const Stmt *stmt) {
    return stmt->kind == Stmt::Kind::Assign && stmt->value == value &&
           stmt->target->type == a.load->type;
  };
  // Cells that meet at all must meet whole.
  const auto isAligned = [&](const Access &access) {
    return access.byte.content() % access.width() == 0;
  };
  return std::ranges::all_of(statements.at(&a), storesIt) &&
         std::ranges::all_of(statements.at(&b), storesIt) && !accesses.varies(value) &&
         !hasLoad(value) && isAligned(a) && isAligned(b);
}

bool Dependences::canSplit(const Stmt &loop, const std::set<const Stmt *> &early) const {
  const auto occurs = [&](const Access *access, bool isEarly) {
    return std::ranges::any_of(statements.at(access),
                               [&](const Stmt *stmt) { return early.contains(stmt) == isEarly; });
  };
  const auto keepsOrder = [&](const Access *first, const Access *second) {
    return !occurs(first, true) || !occurs(second, false) ||
           DependenceRelation(accesses, *first, *second)
               .noneWith(DependenceRelation::distance(loop) + " < 0", answers);
  };
  return std::ranges::all_of(pairs, [&](auto pair) {
    const auto [first, second] = pair;
    return pinsCounter(accesses, *first, *second, loop) || storeOneValue(*first, *second) ||
           (keepsOrder(first, second) && keepsOrder(second, first));
  });
}

bool Dependences::canJoin(const Loops &outer, std::span<const Loops> bands,
                          std::span<const int> directions) const {
  const auto bandOf = [&](const Access *access) {
    return std::ranges::find_if(
        bands, [&](const Loops &band) { return access->context.isInside(*band.back()); });
  };
  return std::ranges::all_of(pairs, [&](auto pair) {
    auto [first, second] = pair;
    if (bandOf(first) > bandOf(second))
      std::swap(first, second);
    if (bandOf(second) == bands.end())
      return false;
    const Loops &mine = *bandOf(first);
    const Loops &theirs = *bandOf(second);
    std::string same = "0 = 0";
    for (const Stmt *loop : outer)
      same += fmt::format(" and {} = 0", DependenceRelation::distance(*loop));
    // Within a band, only a loop that is turned round changes the order.
    std::string violated = "1 = 0";
    for (std::size_t at = 0; at < mine.size(); ++at) {
      const std::string distance =
          fmt::format("{}*({} - {})", directions[at], DependenceRelation::inSecond(*theirs[at]),
                      DependenceRelation::inFirst(*mine[at]));
      if (&mine != &theirs || mine[at]->step != directions[at])
        violated +=
            fmt::format(" or ({} and {} {} 0)", same, distance, &mine == &theirs ? "!=" : "<");
      same += fmt::format(" and {} = 0", distance);
    }
    return violated == "1 = 0" ||
           DependenceRelation(accesses, *first, *second).noneWith(violated, answers);
  });
}

bool Dependences::allowsWavefront(std::span<const Stmt *const> loops, std::span<const int> weights,
                                  const std::set<Array> &ignored) const {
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
    if (ignored.contains(first->array()) || std::ranges::all_of(loops, [&](const Stmt *loop) {
          return first->context.isInside(*loop) && second->context.isInside(*loop) &&
                 pinsCounter(accesses, *first, *second, *loop);
        }))
      return true;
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
