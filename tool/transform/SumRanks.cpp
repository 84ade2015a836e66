// Gives each term of a sum in source order its rank in that order, whichever thread computes it.
//   for (i...) { s += a[i]; for (j = 0; j < i; j++) if (near(i, j)) s += b[j]; }
//   a[i] has rank i * (1 + j_trips), and b[j] that + 1 + j, where no loop over j exceeds j_trips
// A term that the program does not reach leaves a gap. Where an inspector would have to follow a
// thread's own loops, the thread counts its terms instead, and has a capacity for them. A `while`
// round the threads gets a counter, whose greatest value an inspector finds.
#include "analysis/Footprints.h"
#include "analysis/Work.h"
#include "transform/Capacities.h"
#include "transform/Pass.h"
#include "transform/Rewriting.h"

#include <llvm/ADT/STLExtras.h>

#include <deque>

namespace looplift::transform {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

bool hasTerm(const Stmt &stmt, Expr target = {}) {
  bool found = false;
  forEachStmt(stmt, [&](const Stmt &inner) {
    found = found || (isOrderedSum(inner) && (!target || inner.target == target));
  });
  return found;
}

/// A loop that may be left early can have a limit so high that the product overflows.
Expr inFloatingPoint(const Polynomial &count) {
  Expr total;
  for (const auto &[monomial, coefficient] : count.terms()) {
    Expr product = coefficient == 1 && !monomial.empty()
                       ? Expr()
                       : real(Type::F64, static_cast<double>(coefficient));
    for (const Expr atom : monomial)
      product = product ? binary(Op::Multiply, product, convert(Type::F64, atom))
                        : convert(Type::F64, atom);
    total = total ? binary(Op::Add, total, product) : product;
  }
  return total ? total : zero(Type::F64);
}

/// Whether a term lies in a `while`, or in a loop with data for bounds within another loop.
bool hasRaggedTerms(const Body &body, const analysis::Variance &variance, bool isRepeated) {
  return llvm::any_of(body, [&](const Stmt &stmt) {
    const bool isRagged = stmt.kind == Kind::Loop || (stmt.kind == Kind::For && isRepeated &&
                                                      !variance.isPure(tripBound(stmt)) &&
                                                      !analysis::mostTrips(variance, stmt));
    return hasTerm(stmt) &&
           (isRagged || hasRaggedTerms(stmt.body, variance, isRepeated || isLoop(stmt)) ||
            hasRaggedTerms(stmt.otherwise, variance, isRepeated));
  });
}

/// The innermost parallel loop, if its iterations are to count their terms.
const Stmt *findTallied(const Nest &nest, const analysis::Variance &variance) {
  const Loops threads = parallelLoopsOf(nest);
  const bool isRepeated = !nest.owners.counters.empty() || threads.size() > 1;
  return !threads.empty() && hasRaggedTerms(threads.back()->body, variance, isRepeated)
             ? threads.back()
             : nullptr;
}

std::set<const Stmt *> statementsIn(const Stmt *loop) {
  std::set<const Stmt *> inside;
  if (loop)
    forEachStmt(loop->body, [&](const Stmt &stmt) { inside.insert(&stmt); });
  return inside;
}

/// Makes the first statement of each Loop round threads with a term count its iterations, from
/// zero.
NestPtr withCounters(const NestPtr &nest, const analysis::Variance &variance) {
  const std::set<const Stmt *> tallied = statementsIn(findTallied(*nest, variance));
  Nest counted = *nest;
  counted.body = expanded(nest->body, [&](const Stmt &original, Stmt stmt) {
    if (stmt.kind != Kind::Loop || !hasTerm(stmt) || tallied.contains(&original))
      return Body{std::move(stmt)};
    const Expr trip = variable("trip", Type::I64);
    stmt.body.insert(stmt.body.begin(),
                     assign(trip, binary(Op::Add, trip, constant(1)), stmt.where));
    return Body{assign(trip, constant(-1), stmt.where), std::move(stmt)};
  });
  return counted.body == nest->body ? nest : share(std::move(counted));
}

class Ranker {
public:
  Ranker(const Nest &nest, const analysis::Accesses &accesses, SiteIR &site)
      : nest(nest), accesses(accesses), site(site), footprints(nest, accesses, site),
        tallied(findTallied(nest, accesses)), inTallied(statementsIn(tallied)) {}

  NestOutcome run() && {
    forEachStmt(nest.body, [&](const Stmt &stmt) {
      if (inTallied.contains(&stmt))
        return;
      if (stmt.kind == Kind::For && hasTerm(stmt))
        measure(stmt);
      if (stmt.kind == Kind::Loop && hasTerm(stmt))
        inspect(stmt);
    });
    Nest ranked = nest;
    for (const Stmt *result : resultsOf(nest))
      if (isOrderedSum(*result))
        ranked.sums.push_back(describe(result->target));
    ranked.body = expanded(nest.body, [&](const Stmt &original, Stmt stmt) {
      if (isOrderedSum(original)) {
        stmt.value = convert(std::ranges::find(ranked.sums, stmt.target, &OrderedSum::target)->term,
                             stmt.value);
        stmt.limit = ranks.at(&original).toExpr();
        if (tallied)
          return tally(std::move(stmt));
      }
      if (&original == tallied)
        for (const Tally &one : llvm::make_second_range(tallies))
          stmt.body.insert(stmt.body.begin(), assign(one.count, constant(0), stmt.where));
      const auto loop = loops.find(&original);
      if (loop == loops.end() || !loop->second.first)
        return Body{std::move(stmt)};
      return Body{assign(loop->second.first, original.value, original.where), std::move(stmt)};
    });
    OrRefusal<Premises> premises = std::move(footprints).finish();
    if (auto *refusal = std::get_if<Refusal>(&premises))
      return std::move(*refusal);
    return Proved(Nests{share(std::move(ranked))}, std::get<Premises>(std::move(premises)));
  }

private:
  struct Measure {
    /// A value of the host that its iterations never exceed, and how many precede the present one.
    Polynomial trips;
    Polynomial iteration;
    /// If set: a variable that keeps where it starts, which its body may make hard to tell.
    Expr first;
  };

  /// How many terms of one sum an iteration of `tallied` has had, and may have.
  struct Tally {
    Expr count;
    Capacity capacity;
  };

  [[nodiscard]] Body tally(Stmt term) const {
    const Tally &own = tallies.at(term.target);
    const Expr more = binary(Op::Add, own.count, constant(1));
    const Location where = term.where;
    return {own.capacity.require(more, where), std::move(term), assign(own.count, more, where)};
  }

  void measure(const Stmt &loop) {
    Measure &made = loops[&loop];
    Stmt counted = ir::counted(loop.target, loop.value, loop.limit, {});
    counted.step = loop.step;
    const bool startsByData = accesses.varies(loop.value) && !accesses.isPure(loop.value);
    if (startsByData)
      counted.value = made.first = variable(loop.target->name + "_first", loop.target->type);
    made.iteration = polynomialOf(iterationOf(counted));
    made.trips = polynomialOf(accesses.isRectangular(loop)
                                  ? tripCount(loop)
                                  : binary(Op::Max, mostTrips(loop, startsByData), constant(0)));
  }

  void inspect(const Stmt &loop) {
    const Polynomial iteration = polynomialOf(loop.body[0].target);
    const Interval trips =
        footprints.inspect(iteration + 1, starts.emplace_back(&loop.body[1]), "trips");
    const Expr most =
        site.extents.emplace_back(variable("trips", Type::I64), trips.last()).variable;
    loops[&loop] = {polynomialOf(binary(Op::Max, most, constant(0))), iteration};
  }

  /// Intervals would bound a row of a CSR matrix by the length of all its rows.
  Expr mostTrips(const Stmt &loop, bool startsByData) {
    const Expr tile = analysis::mostTrips(accesses, loop);
    if (tile)
      return tile;
    if (loop.schedule.mostTrips && !startsByData)
      return loop.schedule.mostTrips;
    const std::string name = loop.target->name + "_trips";
    const Polynomial trips = polynomialOf(tripBound(loop));
    const analysis::Occurrence &at = accesses.loops.at(&loop);
    const Interval values =
        startsByData ? footprints.inspect(trips, at, name) : footprints.valuesOf(trips, at, name);
    return site.extents.emplace_back(variable(name, Type::I64), values.last()).variable;
  }

  OrderedSum describe(Expr target) {
    OrderedSum sum{target, target->type};
    if (tallied)
      tallies[target] = {variable(target->name + "_terms", Type::I64),
                         addCapacity(site, target->name)};
    const Polynomial count = place(nest.body, 0, sum);
    forEachStmt(nest.body,
                [&](const Stmt &stmt) { sum.hasGaps = sum.hasGaps || stmt.kind == Kind::Leave; });
    sum.ranks = sum.hasGaps ? inFloatingPoint(count) : count.toExpr();
    sum.ranks = select(nest.guard, sum.ranks, zero(sum.ranks->type));

    const Loops threads = parallelLoopsOf(nest);
    Loops around;
    forEachStmt(nest.body, [&](const Stmt &stmt) {
      if (isLoop(stmt) && hasTerm(stmt, target))
        around.push_back(&stmt);
    });
    if (!threads.empty() && around[0] == threads[0] && accesses.isRectangular(*threads[0]))
      sum.outerAxis = threads[0]->schedule.axis;
    sum.isOneEach = !threads.empty() && !tallied && around == threads && isBox(nest) &&
                    place(threads.back()->body, {}, sum) == 1;
    return sum;
  }

  void rank(const Stmt &term, const std::optional<Polynomial> &value, OrderedSum &sum) {
    if (value)
      ranks[&term] = *value;
    sum.term = term.value->type == Type::F64 ? Type::F64 : sum.term;
  }

  /// Gives how many ranks the statements take. With the first of those, it also ranks their terms.
  Polynomial place(const Body &body, const std::optional<Polynomial> &first, OrderedSum &sum) {
    Polynomial taken;
    for (const Stmt &stmt : body)
      if (hasTerm(stmt, sum.target))
        taken += place(stmt, first ? std::optional(*first + taken) : first, sum);
    return taken;
  }

  Polynomial place(const Stmt &stmt, const std::optional<Polynomial> &first, OrderedSum &sum) {
    if (isOrderedSum(stmt)) {
      rank(stmt, first, sum);
      return 1;
    }
    if (&stmt == tallied) {
      const Measure &loop = loops.at(&stmt);
      const Tally &own = tallies.at(sum.target);
      const Polynomial each = Polynomial::atom(own.capacity.size);
      const Polynomial within = (loop.iteration * each) + Polynomial::atom(own.count);
      forEachStmt(stmt, [&](const Stmt &term) {
        if (isOrderedSum(term) && term.target == sum.target)
          rank(term, first ? std::optional(*first + within) : first, sum);
      });
      sum.hasGaps = true;
      return loop.trips * each;
    }
    if (isLoop(stmt)) {
      const Measure &loop = loops.at(&stmt);
      const Polynomial each = place(stmt.body, {}, sum);
      if (first)
        place(stmt.body, *first + (loop.iteration * each), sum);
      sum.hasGaps = sum.hasGaps || stmt.kind == Kind::Loop || !accesses.isRectangular(stmt);
      return loop.trips * each;
    }
    sum.hasGaps = sum.hasGaps || stmt.kind == Kind::If;
    const Polynomial then = place(stmt.body, first, sum);
    // Only one arm runs, so those of one length can have the same ranks.
    const Polynomial otherwise = place(stmt.otherwise, {}, sum);
    const Polynomial offset = otherwise == then ? Polynomial() : then;
    if (first)
      place(stmt.otherwise, *first + offset, sum);
    return offset + otherwise;
  }

  const Nest &nest;
  const analysis::Accesses &accesses;
  SiteIR &site;
  analysis::Footprints footprints;
  const Stmt *tallied;
  std::set<const Stmt *> inTallied;
  std::map<Expr, Tally> tallies;
  std::map<const Stmt *, Measure> loops;
  std::deque<analysis::Occurrence> starts;
  std::map<const Stmt *, Polynomial> ranks;
};

} // namespace

Outcome rankTerms(SiteIR site, Context &context) {
  return forEachNest(site, [&](const NestPtr &nest) {
    if (llvm::none_of(nest->body, [](const Stmt &stmt) { return hasTerm(stmt); }))
      return unchanged(nest);
    const NestPtr counted = withCounters(nest, context.analyses.accesses(nest));
    return Ranker(*counted, context.analyses.accesses(counted), site).run();
  });
}

} // namespace looplift::transform
