// Adds a variant in which a team of threads does each iteration, with its work arrays in shared
// memory. It suits batches of transforms, which go through those arrays many times.
//   parallel line { for i: a(line, i) = ...; for l: for r: for k: b(line, (r << l) + k) = ... }
// becomes, for the team of each line,
//   parallel i: a[i] = ...; for l: parallel (r, k): b[(r << l) + k] = ...
// The team deals out the loops whose counters pick the cells that they store. That their iterations
// are independent is a guess, which the launch checks by a trace of one team.
#include "analysis/Inspector.h"
#include "analysis/Overlap.h"
#include "analysis/Scalars.h"
#include "analysis/Work.h"
#include "ir/site/Checks.h"
#include "transform/Pass.h"
#include "transform/Rewriting.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace looplift::gpu {
namespace {

using namespace ir;
using analysis::Access;
using analysis::Accesses;
using analysis::CellPlace;
using transform::Context;
using transform::Outcome;
using Kind = Stmt::Kind;

/// Iterations of one parallel loop. The trace fails for a loop that has them.
constexpr std::int64_t TooMany = 1 << 22;

bool stores(const Stmt &stmt) { return !effectsOf(stmt).stored.empty(); }

/// Whether each of the loop's stores has a subscript in which the counter is a factor. A loop over
/// the stages of a transform only shifts by its counter, but an innermost one may use it in any
/// way.
bool picksCells(const Stmt &loop) {
  bool isInnermost = true;
  forEachStmt(loop.body, [&](const Stmt &stmt) {
    isInnermost = isInnermost && !(isLoop(stmt) && stores(stmt));
  });
  const ExprSet changing = effectsOf(loop).assigned;
  const auto hasCounter = [&](const Polynomial &subscript) {
    return subscript.hasAtom(
        [&](Expr atom) { return isInnermost ? mentionsAny(atom, changing) : atom == loop.target; });
  };
  bool picks = true;
  forEachStmt(loop.body, [&](const Stmt &stmt) {
    picks = picks && (!isStore(stmt) || llvm::any_of(subscriptsOf(stmt.target), hasCounter));
  });
  return picks;
}

/// Chooses the loops to deal out, and makes one parallel loop of each chain of them.
class Dealer {
public:
  explicit Dealer(const Body &code) : scalars(code) {}

  /// False if some store is in none.
  bool deal(const Body &list, Body &into) const {
    for (const Stmt &stmt : list) {
      if (stores(stmt) && canDeal(stmt)) {
        into.push_back(collapsed(chainFrom(stmt)));
        continue;
      }
      Stmt &copy = into.emplace_back(stmt);
      copy.body = copy.otherwise = {};
      if (isStore(stmt) || !deal(stmt.body, copy.body) || !deal(stmt.otherwise, copy.otherwise))
        return false;
    }
    return true;
  }

private:
  [[nodiscard]] bool canDeal(const Stmt &stmt) const {
    return stmt.kind == Kind::For && !hasLoad(stmt.value) && !hasLoad(stmt.limit) &&
           !scalars.obstacleIn(stmt) && picksCells(stmt);
  }

  /// Each ends the one before it, and has the same bounds in all iterations of those. What stands
  /// in front of it only sets variables, and is repeated.
  [[nodiscard]] Loops chainFrom(const Stmt &outermost) const {
    const ExprSet assigned = effectsOf(outermost).assigned;
    Loops chain{&outermost};
    for (;;) {
      const Body &list = chain.back()->body;
      const Stmt &inner = list.back();
      if (!canDeal(inner) || mentionsAny(inner.value, assigned) ||
          mentionsAny(inner.limit, assigned) || !analysis::takesAnyValues(tripBound(inner)) ||
          llvm::any_of(llvm::drop_end(list),
                       [](const Stmt &stmt) { return stores(stmt) || hasLoop(stmt); }))
        return chain;
      chain.push_back(&inner);
    }
  }

  static Stmt collapsed(const Loops &chain) {
    const auto runsOnce = [](const Stmt *loop) { return asInteger(tripCount(*loop)) == 1; };
    const auto slowest = llvm::find_if_not(chain, runsOnce);
    const Expr counter = variable("at", Type::I32);
    Expr rest = convert(Type::U32, counter);
    Expr count = constant(1);
    Body body = chain.back()->body;
    for (const Stmt *loop : llvm::reverse(chain)) {
      if (loop != chain.back())
        body.insert(body.begin(), loop->body.begin(), loop->body.end() - 1);
      Expr value = loop->value;
      if (!runsOnce(loop)) {
        const Expr trips = convert(Type::U32, tripBound(*loop));
        const Expr iteration = loop == *slowest ? rest : binary(Op::Remainder, rest, trips);
        const Type type = loop->target->type;
        value = binary(Op::Add, value,
                       binary(Op::Multiply, convert(type, iteration), integer(type, loop->step)));
        rest = binary(Op::Divide, rest, trips);
        count = binary(Op::Min, binary(Op::Multiply, count, tripCount(*loop)), constant(TooMany));
      }
      body.insert(body.begin(), assign(loop->target, value, loop->where));
    }
    Stmt shared = counted(counter, zero(Type::I32), convert(Type::I32, count), std::move(body),
                          chain.front()->where);
    shared.schedule.kind = Schedule::Kind::Parallel;
    return shared;
  }

  analysis::Scalars scalars;
};

/// Visits the statements that all of a team's threads run, with the heads of its parallel loops.
void forEachRepeated(const Body &list, llvm::function_ref<void(const Stmt &)> visit) {
  for (const Stmt &stmt : list) {
    visit(stmt);
    if (!stmt.isParallel())
      forEachRepeated(stmt.body, visit);
    forEachRepeated(stmt.otherwise, visit);
  }
}

/// Whether all threads of a block take the same way from one wait to the next. To be simple,
/// nothing outside the parallel loops may use memory or the counters of the axes.
bool waitsTogether(const Body &code, const ExprSet &counters) {
  bool together = true;
  forEachRepeated(code, [&](const Stmt &stmt) {
    for (const Expr operand : operandsOf(stmt))
      together = together && !hasLoad(operand) && !mentionsAny(operand, counters);
  });
  return together;
}

/// The cells of an array that one team uses. All its accesses are `own`, which the axes' counters
/// settle, plus something in one index that is the same for all teams.
struct Slice {
  std::vector<Polynomial> own;
  std::optional<std::size_t> moving;
};

class TeamBuilder {
public:
  TeamBuilder(const SiteIR &site, const Box &box, Body code, ExprSet counters)
      : site(site), box(box), team{box.guard(), std::move(code)}, counters(std::move(counters)) {
    for (const Axis &axis : box.axes)
      team.guard = binary(Op::And, team.guard,
                          binary(axis.step > 0 ? Op::Less : Op::Greater, axis.first, axis.limit));
  }

  std::optional<Teams> run() {
    std::optional<Body> trace = traceRaces();
    if (!trace)
      return std::nullopt;
    Teams teams{.trace = std::move(*trace)};
    std::map<Array, Expr> locals;
    for (const auto &[array, slice] : slices) {
      if (array.space != Space::Scratch || !slice.moving || !isOnlyUser(array))
        continue;
      const Layout &layout = site.arrays.at(array);
      locals[array] = localArray(array.name(), *layout.cell, 0);
      teams.shared.push_back({array, locals[array], layout.extents[*slice.moving]});
    }
    transform::replaceLoads(team.body, [&](Expr load) {
      const auto local = locals.find(arrayOf(load));
      if (local == locals.end())
        return Expr();
      const std::size_t at = *slices.at(local->first).moving;
      const int unit = at == bufferOf(load).rows ? sizeOf(load->type) : 1;
      return element(local->second, CellPlace(load).indices[at].dividedBy(unit).toExpr(Type::I32));
    });
    teams.code = {{box.code[0].where, std::move(team.body)}};
    return locals.empty() ? std::nullopt : std::optional(std::move(teams));
  }

private:
  [[nodiscard]] bool isOnlyUser(const Array &array) const {
    return llvm::count_if(site.nests(), [&](const NestPtr &nest) {
             return llvm::any_of(buffersOf(nest->body),
                                 [&](const Buffer *buffer) { return buffer->array == array; });
           }) == 1;
  }

  /// Arrays that may be one are traced as one.
  [[nodiscard]] const Array &leaderOf(const Array &array) const {
    const int group = site.arrays.at(array).coincides;
    return group == 0 ? array : llvm::find_if(site.arrays, [&](const auto &other) {
                                  return other.second.coincides == group;
                                })->first;
  }

  /// What the access adds to its slice's own part. None if it does not fit the slice.
  std::optional<Polynomial> offsetIn(Slice &slice, const Access &access,
                                     const Accesses &accesses) const {
    const std::vector<Polynomial> indices = CellPlace(access.load).indices;
    Polynomial offset;
    for (std::size_t at = 0; at < indices.size(); ++at) {
      const Polynomial own =
          indices[at].termsWith([&](Expr atom) { return mentionsAny(atom, counters); });
      if (at == slice.own.size())
        slice.own.push_back(own);
      if (own != slice.own[at] || accesses.varies(own))
        return std::nullopt;
      if (indices[at] == own)
        continue;
      if (slice.moving.value_or(at) != at ||
          (access.array().space == Space::Scratch && !own.isZero()))
        return std::nullopt;
      slice.moving = at;
      offset = indices[at] - own;
    }
    return offset;
  }

  std::optional<Body> traceRaces() {
    const Expr phase = variable("phase", Type::I64);
    Nest numbered{team.guard, {assign(phase, constant(0))}};
    append(numbered.body, expanded(team.body, [&](const Stmt &, Stmt stmt) {
             const Stmt next = assign(phase, binary(Op::Add, phase, constant(1L << 32)));
             return stmt.isParallel() ? Body{next, std::move(stmt)} : Body{std::move(stmt)};
           }));
    const Accesses accesses(numbered.body);
    std::vector<analysis::Traced> traced;
    for (const auto &[loop, start] : accesses.loops)
      if (loop->isParallel())
        traced.push_back(
            {&start, require(binary(Op::Less, loop->limit, integer(Type::I32, TooMany)))});
    for (const Access &access : accesses.all) {
      const Layout &layout = site.arrays.at(access.array());
      if (!accesses.written.contains(access.array()) && layout.coincides == 0)
        continue;
      const Array &array = leaderOf(access.array());
      const std::optional<Polynomial> offset = offsetIn(slices[array], access, accesses);
      // Accesses of one type either name the same cell or do not overlap.
      if (!offset || !layout.cell)
        return std::nullopt;
      const Stmt &loop = **llvm::find_if(access.context.loops, std::mem_fn(&Stmt::isParallel));
      traced.push_back({&access, visitOf(access, array, *offset)});
      traced.back().visit.limit = binary(Op::Add, phase, convert(Type::I64, loop.target));
    }
    return planTrace(numbered, accesses, traced, counters);
  }

  const SiteIR &site;
  const Box &box;
  Nest team;
  ExprSet counters;
  /// Of the arrays that are written.
  std::map<Array, Slice> slices;
};

std::optional<Teams> teamsFor(const Launch &launch, const SiteIR &site) {
  const Box &box = launch.boxes[0];
  if (launch.boxes.size() > 1 || box.code.size() > 1 || box.axes.empty() || !isBox(*box.nests[0]) ||
      !launch.variants.empty() || hasChecks(launch) || !usesScratch(box.code[0].body))
    return std::nullopt;
  bool reduces = false;
  forEachStmt(box.nests[0]->body,
              [&](const Stmt &stmt) { reduces = reduces || stmt.kind == Kind::Reduce; });
  ExprSet counters;
  for (const Axis &axis : box.axes)
    counters.insert(axis.counter);
  Body code;
  if (reduces || !Dealer(box.code[0].body).deal(box.code[0].body, code) ||
      !waitsTogether(code, counters))
    return std::nullopt;
  return TeamBuilder(site, box, std::move(code), std::move(counters)).run();
}

} // namespace

Outcome formTeams(SiteIR site, Context & /*context*/) {
  for (Launch &launch : site.launches)
    if (std::optional<Teams> teams =
            site.premises.traces.empty() ? std::nullopt : teamsFor(launch, site))
      launch.variants.emplace_back(std::move(*teams));
  return site;
}

} // namespace looplift::gpu
