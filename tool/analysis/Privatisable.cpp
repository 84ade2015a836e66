#include "analysis/Privatisable.h"

#include "ir/Effort.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <utility>

namespace looplift::analysis {
namespace {

using namespace ir;

bool hasPureSubscripts(const Accesses &accesses, const Access &access) {
  return std::ranges::all_of(access.subscripts,
                             [&](const Polynomial &index) { return accesses.isPure(index); });
}

template <class T> bool beginsWith(const std::vector<T> &whole, const std::vector<T> &start) {
  return std::ranges::mismatch(whole, start).in2 == start.end();
}

/// The same subscripts, in an earlier statement that always runs if the read does.
bool plainlyFills(const Accesses &accesses, const Access &write, const Access &read) {
  return &write < &read && write.context.exact && write.subscripts == read.subscripts &&
         write.width() == read.width() && hasPureSubscripts(accesses, write) &&
         beginsWith(read.context.loops, write.context.loops) &&
         beginsWith(read.context.conditions, write.context.conditions);
}

std::vector<const Access *> writesThatMeet(const Access &read, std::vector<const Access *> all) {
  std::erase_if(all,
                [&](const Access *write) { return !write->writes || !mayConflict(*write, read); });
  return all;
}

/// A block that is written cell by cell may be read by short loops. Each of their iterations then
/// meets few of the writes, and makes an easy question.
std::vector<ExprMap> casesOf(const Access &read, std::size_t writes) {
  constexpr std::size_t FewWrites = 8;
  constexpr std::size_t MostCases = 64;
  std::vector<ExprMap> cases(1);
  for (const Stmt *loop : read.context.loops) {
    const std::optional<std::int64_t> first = asInteger(loop->value);
    const std::int64_t trips = asInteger(tripCount(*loop)).value_or(0);
    if (writes <= FewWrites || !first || trips <= 0 ||
        std::cmp_greater(trips, MostCases / cases.size()) ||
        std::ranges::none_of(read.subscripts,
                             [&](const Polynomial &index) { return uses(index, loop->target); }))
      continue;
    for (ExprMap &counters : std::exchange(cases, {}))
      for (std::int64_t trip = 0; trip < trips; ++trip) {
        counters[loop->target] = integer(loop->target->type, *first + (trip * loop->step));
        cases.push_back(counters);
      }
  }
  return cases;
}

/// Whether it reaches the same cells in every iteration of the loop.
bool isUniform(const Accesses &accesses, const Access &write, const Stmt &loop) {
  const Context &context = write.context;
  return context.exact && hasPureSubscripts(accesses, write) &&
         std::ranges::none_of(context.conditions,
                              [&](Expr condition) { return mentions(condition, loop.target); }) &&
         std::ranges::all_of(context.loops,
                             [&](const Stmt *other) { return accesses.isRectangular(*other); });
}

} // namespace

std::vector<const Access *> firstAccesses(const Accesses &accesses, const Array &array) {
  std::vector<const Access *> firsts;
  std::set<std::size_t> touched;
  for (const Access *access : accesses.to(array))
    if (!access->context.exact || !hasPureSubscripts(accesses, *access) ||
        touched.insert(access->place).second)
      firsts.push_back(access);
  return firsts;
}

std::optional<Filling> WorkArrays::filling(const Array &array, const Stmt &loop) const {
  const std::vector<const Access *> firsts = firstAccesses(accesses, array);
  if (std::ranges::any_of(firsts, [&](const Access *access) {
        return !access->context.isInside(loop) || access->reduces();
      }))
    return std::nullopt;
  Filling all;
  for (const Access *read : firsts) {
    if (read->writes)
      continue;
    spend(firsts.size());
    const std::vector<const Access *> writes = writesThatMeet(*read, firsts);
    if (std::ranges::any_of(
            writes, [&](const Access *write) { return plainlyFills(accesses, *write, *read); }))
      continue;
    for (const ExprMap &counters : casesOf(*read, writes.size())) {
      Access one = *read;
      for (Polynomial &subscript : one.subscripts)
        subscript = polynomialOf(substitute(subscript.toExpr(), counters));
      const std::optional<Filling> found =
          findFilling(accesses, *read, counters, writesThatMeet(one, writes), loop, answers);
      if (!found)
        return std::nullopt;
      all.add(*found);
    }
  }
  return all;
}

std::optional<Filling> WorkArrays::copying(const Array &array, const Stmt &loop) const {
  const auto [entry, isNew] = known.try_emplace({array, &loop});
  const auto suits = [&](const Access *access) {
    const bool moves = std::ranges::any_of(
        access->subscripts, [&](const Polynomial &index) { return uses(index, loop.target); });
    return !access->writes ||
           (!moves && (nest.isDeadAfter(array) || isUniform(accesses, *access, loop)));
  };
  if (isNew && std::ranges::all_of(accesses.to(array), suits))
    entry->second = filling(array, loop);
  return entry->second;
}

std::optional<Filling> WorkArrays::copying(const std::set<Array> &arrays, const Stmt &loop) const {
  Filling all;
  for (const Array &array : arrays) {
    const std::optional<Filling> one = copying(array, loop);
    if (!one)
      return std::nullopt;
    all.add(*one);
  }
  return all;
}

std::set<Array> WorkArrays::of(const Stmt &loop) const {
  std::set<Array> found;
  for (const Array &array : accesses.written) {
    const std::vector<const Access *> all = accesses.to(array);
    const bool hasOneType = std::ranges::all_of(all, [&](const Access *access) {
      return access->load->type == all[0]->load->type &&
             access->byte.content() % access->width() == 0;
    });
    if (array.space == Space::Mirror && hasOneType && copying(array, loop))
      found.insert(array);
  }
  return found;
}

const Stmt *innermostLoopRound(const std::vector<const Access *> &all) {
  for (const Stmt *loop : llvm::reverse(all[0]->context.loops))
    if (llvm::all_of(all, [&](const Access *access) { return access->context.isInside(*loop); }))
      return loop;
  return nullptr;
}

std::int64_t localBytesOf(const Array &array, const SiteIR &site, const Target &target) {
  const auto object = site.objects.find(array.root);
  const bool fits = array.tables.empty() && object != site.objects.end() &&
                    object->second.bytes <= target.localBytes;
  return fits ? object->second.bytes : 0;
}

} // namespace looplift::analysis
