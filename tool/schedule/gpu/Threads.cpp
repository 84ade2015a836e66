// Builds the code that one thread runs for one point of its box.
//   parallel i { for k { parallel j in [0, i) { ... } } }
//   threads over j_trip, i:   for k { if (j_trip < i) { j = j_trip; ... } }
// Parallel loops become the box's axes, and Reduces into variables become assignments, but for
// ordered sums. The threads of a search tell each other of their matches.
#include "analysis/Work.h"
#include "normalize/Normalize.h"
#include "schedule/gpu/Results.h"
#include "schedule/gpu/Scatters.h"
#include "transform/Pass.h"

#include <algorithm>

namespace looplift::gpu {
namespace {

using namespace ir;
using transform::Context;
using transform::Outcome;
using Kind = Stmt::Kind;

/// One with bounds that vary deals out the numbers of its iterations.
Axis axisFor(const Stmt &loop) {
  if (!loop.schedule.mostTrips)
    return {loop.target, loop.value, loop.limit, loop.step};
  return {variable(loop.target->name + "_trip", Type::I64), constant(0), loop.schedule.mostTrips};
}

class ThreadBuilder {
public:
  ThreadBuilder(const Nest &nest, const Box &box, Launch &launch, SiteIR &site)
      : nest(nest), box(box), launch(launch), site(site), loops(parallelLoopsOf(nest)) {
    for (const Stmt *loop : loops) {
      const Expr most = loop->schedule.mostTrips;
      const Polynomial trips =
          polynomialOf(most ? binary(Op::Max, most, constant(0)) : tripCount(*loop));
      place = (place * trips) + polynomialOf(most ? counterOf(*loop) : iterationOf(*loop));
      count = count * trips;
    }
  }

  Section run() {
    const ResultsBuilder results(nest, rank, count.toExpr(), site);
    Body body{assign(rank, place.toExpr())};
    append(body, addScatters(nest, rank, count, site, launch));
    ExprSet live;
    for (const Scatter &scatter : launch.scatters)
      live.insert(scatter.slot);
    for (const Results::Member &member : results.results.members)
      live.insert(member.own);
    for (const auto &[variable, entry] : nest.initial)
      if (!live.contains(variable))
        body.push_back(assign(variable, entry));
    const Expr isSought = announceSearch();
    append(body, expanded(nest.body, [&](const Stmt &original, Stmt stmt) {
             if (isSought && &original == loops[0])
               stmt.body = {branch(isSought, std::move(stmt.body))};
             return lower(std::move(stmt), results);
           }));

    ExprMap counters;
    for (const Stmt *loop : loops)
      if (!loop->schedule.mostTrips)
        counters[loop->target] = counterOf(*loop);
    substitute(body, counters);
    normalize::removeDeadCode(body, live);
    if (!results.results.members.empty())
      launch.results = results.results;
    return {nest.where(), std::move(body)};
  }

private:
  [[nodiscard]] Expr counterOf(const Stmt &loop) const {
    return box.axes[loop.schedule.axis].counter;
  }

  /// Gives the test whether an iteration of the outermost loop may still hold the first match.
  Expr announceSearch() {
    const auto match = nest.finals.find(nest.firstMatch);
    if (match == nest.finals.end() || loops.empty())
      return {};
    const Expr iteration = iterationOf(*loops[0]);
    for (const Stmt *result : resultsOf(nest))
      if (result->target == nest.firstMatch && result->value != iteration)
        return {};
    const Expr trips = binary(Op::Max, tripCount(*loops[0]), constant(1));
    site.speculation.searched =
        binary(Op::Divide, convert(Type::F64, match->second), convert(Type::F64, trips));
    return binary(Op::Less, iteration, site.speculation.horizon);
  }

  [[nodiscard]] Body lower(Stmt stmt, const ResultsBuilder &results) const {
    switch (stmt.kind) {
    case Kind::For:
      if (stmt.schedule.mostTrips)
        return {oneIteration(stmt, counterOf(stmt))};
      if (stmt.schedule.kind != Schedule::Kind::Serial)
        return std::move(stmt.body);
      break;
    case Kind::Reduce:
      if (isOrderedAddition(stmt))
        return withNextSlot(std::move(stmt), launch);
      if (stmt.target == nest.firstMatch) {
        Body taking = results.lower(stmt);
        taking.push_back({.kind = Kind::Visit,
                          .target = site.speculation.horizon,
                          .value = boolean(true),
                          .limit = stmt.value});
        return taking;
      }
      if (!isStore(stmt) && !isOrderedSum(stmt))
        return results.lower(stmt);
      break;
    case Kind::Require:
    case Kind::Visit:
    case Kind::Declare:
    case Kind::Assign:
    case Kind::If:
    case Kind::Loop:
    case Kind::Block:
    case Kind::Leave:
      break;
    }
    return {std::move(stmt)};
  }

  const Nest &nest;
  const Box &box;
  Launch &launch;
  SiteIR &site;
  Loops loops;
  /// The iteration's place in source order, and the number of iterations.
  Expr rank = variable("rank", Type::I64);
  Polynomial place;
  Polynomial count = 1;
};

int operationsIn(const Box &box) {
  int count = 0;
  for (const NestPtr &nest : box.nests)
    count += analysis::operationsIn(nest->body);
  return count;
}

/// Whether it is one loop with a short body that has results, as a dot product is.
bool onlySums(const Box &box) {
  constexpr int ShortBody = 24;
  return box.axes.size() == 1 && !resultsOf(*box.nests.back()).empty() &&
         box.nests.back()->sums.empty() && operationsIn(box) <= ShortBody &&
         std::ranges::none_of(box.code,
                              [](const Section &section) { return hasLoop(section.body); });
}

/// Left alone, nvcc spends registers on a stencil's addresses that are better spent on more
/// threads.
int residentBlocks(const Launch &launch) {
  constexpr int LightBody = 400;
  bool doubles = false;
  for (const Box &box : launch.boxes) {
    if (operationsIn(box) > LightBody)
      return 1;
    for (const NestPtr &nest : box.nests)
      forEachCell(nest->body, [&](Expr cell) { doubles = doubles || sizeOf(cell->type) > 4; });
  }
  return doubles ? 3 : 4;
}

/// As when each has a line of a grid, or a column of a wavefront.
bool hasFewLongThreads(const Launch &launch, const Target &target) {
  bool found = false;
  for (const Box &box : launch.boxes)
    for (const Section &section : box.code)
      forEachStmt(section.body, [&](const Stmt &stmt) {
        found =
            found || (!box.axes.empty() && box.axes.size() < target.axes && analysis::isLine(stmt));
      });
  return launch.waves || (found && launch.variants.empty() && launch.sums().empty());
}

} // namespace

Outcome buildThreads(SiteIR site, Context &context) {
  for (Launch &launch : site.launches) {
    for (Box &box : launch.boxes) {
      if (const Stmt *waves = wavesOf(*box.nests[0]))
        launch.waves = axisFor(*waves);
      for (const Stmt *loop : axesOf(*box.nests[0]))
        box.axes.push_back(axisFor(*loop));
      for (const NestPtr &nest : box.nests)
        box.code.push_back(ThreadBuilder(*nest, box, launch, site).run());
      box.onlySums = onlySums(box);
    }
    launch.residentBlocks = residentBlocks(launch);
    launch.hasSmallBlocks = hasFewLongThreads(launch, context.target);
  }
  return site;
}

} // namespace looplift::gpu
