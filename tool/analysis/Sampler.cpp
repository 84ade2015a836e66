#include "analysis/Sampler.h"

#include "ir/Intrinsic.h"
#include "normalize/Normalize.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace looplift::analysis {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

/// To count all of so many trips cannot be far wrong.
constexpr double FewTrips = 32;
constexpr int MostOperations = 4000;
/// The slice runs on the program's stack.
constexpr std::int64_t MostLocalBytes = 16 << 10;

/// Whether it has few trips, with those of its inner loops.
bool isShort(const Stmt &loop, const Variance &variance) {
  double trips = 0;
  const Body alone{loop};
  for (const Cost &cost : countOperations(alone)) {
    double product = 1;
    for (const Stmt *each : cost.loops) {
      const Expr most = each->kind == Kind::For ? mostTrips(variance, *each) : Expr();
      if (!most || !asInteger(most))
        return false;
      product *= static_cast<double>(*asInteger(most));
    }
    trips = std::max(trips, product);
  }
  return trips <= FewTrips;
}

void addUncertain(const Body &body, const Variance &variance, bool mayBeSkipped,
                  std::set<const Stmt *> &found) {
  for (const Stmt &stmt : body) {
    if (isLoop(stmt) &&
        (stmt.kind == Kind::Loop || mayBeSkipped || !variance.isPure(tripBound(stmt)) ||
         !effectsOf(stmt).left.empty()) &&
        !isShort(stmt, variance))
      found.insert(&stmt);
    const bool skips = !isLoop(stmt) && (mayBeSkipped || stmt.kind == Kind::If);
    addUncertain(stmt.body, variance, skips, found);
    addUncertain(stmt.otherwise, variance, skips, found);
  }
}

/// A cell, a variable or a local array, whichever a statement can assign.
Expr holderOf(Expr place) {
  return place->op == Op::Load ? arrayOf(place).root
                               : (place->op == Op::Element ? place[0] : place);
}

class Slicer {
public:
  Slicer(const Nest &nest, const std::vector<Cost> &costs, const std::set<const Stmt *> &uncertain,
         const Loops &independent)
      : nest(nest), costs(costs), uncertain(uncertain), independent(independent) {}

  Slice run() {
    for (std::size_t before = -1; before != kept.size();) {
      before = kept.size();
      mark(nest.body, false);
    }
    Body &body = slice.sampler.body;
    for (const auto &[variable, value] : nest.initial)
      body.push_back(assign(variable, value));
    Body inner = copy(nest.body, -1);
    append(body, nest.guard == boolean(true) ? inner : Body{branch(nest.guard, inner)});
    normalize::removeDeadCode(body, {});
    forEachBody(body, pickOrCount);
    return std::move(slice);
  }

private:
  /// `isFollowed`: an uncertain loop may run after it. Gives whether it keeps anything.
  bool mark(const Body &body, bool isFollowed) {
    bool keeps = false;
    for (const Stmt &stmt : llvm::reverse(body)) {
      const bool repeats = isLoop(stmt) && !llvm::is_contained(independent, &stmt) &&
                           (uncertain.contains(&stmt) || kept.contains(&stmt));
      const bool inBody = stmt.kind != Kind::Reduce && mark(stmt.body, isFollowed || repeats);
      const bool inOtherwise = mark(stmt.otherwise, isFollowed);
      if (inBody || inOtherwise || uncertain.contains(&stmt) || (isFollowed && isNeeded(stmt))) {
        keep(stmt);
        keeps = isFollowed = true;
      }
    }
    return keeps;
  }

  [[nodiscard]] bool isNeeded(const Stmt &stmt) const {
    return stmt.kind == Kind::Leave ? labels.contains(stmt.label)
                                    : (stmt.kind == Kind::Assign || stmt.kind == Kind::Declare) &&
                                          holders.contains(holderOf(stmt.target));
  }

  void keep(const Stmt &stmt) {
    if (!kept.insert(&stmt).second)
      return;
    if (stmt.kind == Kind::Loop || stmt.kind == Kind::Block)
      labels.insert(stmt.label);
    for (const Expr operand : operandsOf(stmt))
      explore(operand, [&](Expr part) {
        if (isStorage(part) || part->op == Op::Load)
          holders.insert(holderOf(part));
        return true;
      });
  }

  Body copy(const Body &body, int parent) {
    Body result;
    for (const Stmt &stmt : body) {
      if (!kept.contains(&stmt))
        continue;
      const int own = isLoop(stmt) ? add(stmt, parent) : parent;
      Stmt &made = result.emplace_back(stmt);
      made.body = copy(stmt.body, own);
      made.otherwise = copy(stmt.otherwise, own);
      if (!isLoop(stmt))
        continue;
      const bool isPicked =
          stmt.kind == Kind::For && (made.body.empty() || llvm::is_contained(independent, &stmt));
      made.schedule = {isPicked ? Schedule::Kind::Parallel : Schedule::Kind::Serial};
      // A test that ends the loop is no trip.
      const auto start = llvm::find_if(made.body, [&](const Stmt &first) {
        return isPicked || first.kind != Kind::If || hasLoop(first) ||
               effectsOf(first).left.empty();
      });
      made.body.insert(
          start,
          {.kind = Kind::Visit, .target = slice.sampler.loops[own].trips, .value = boolean(true)});
    }
    return result;
  }

  int add(const Stmt &loop, int parent) {
    const auto cost = llvm::find_if(
        costs, [&](const Cost &each) { return !each.loops.empty() && each.loops.back() == &loop; });
    const std::string name = loop.kind == Kind::For ? loop.target->name : "while";
    slice.sampler.loops.push_back({parent, cost->operations, variable(name + "_trips", Type::F64)});
    slice.originals.push_back(&loop);
    return static_cast<int>(slice.originals.size()) - 1;
  }

  /// Replaces each picked loop by its Visit, and by the iteration that this chooses.
  static void pickOrCount(Body &list) {
    Body result;
    for (Stmt &stmt : list) {
      if (!stmt.isParallel()) {
        result.push_back(std::move(stmt));
        continue;
      }
      Stmt &pick = result.emplace_back(std::move(stmt.body.front()));
      stmt.body.erase(stmt.body.begin());
      pick.value = tripBound(stmt);
      if (stmt.body.empty())
        continue;
      const Expr chosen = pick.limit = variable(stmt.target->name + "_trip", Type::I64);
      result.push_back(oneIteration(stmt, chosen));
    }
    list = std::move(result);
  }

  const Nest &nest;
  const std::vector<Cost> &costs;
  const std::set<const Stmt *> &uncertain;
  const Loops &independent;
  std::set<const Stmt *> kept;
  /// What the kept statements read, and where they may continue.
  ExprSet holders;
  std::set<unsigned> labels;
  Slice slice;
};

bool isHarmless(const Body &body) {
  std::int64_t localBytes = 0;
  for (const Expr storage : effectsOf(body).assigned)
    localBytes += storage->op == Op::Array ? storage->integer * sizeOf(storage->type) : 0;
  // lgamma sets `signgam`, and jn takes as long as its order says.
  bool callsLoose = false;
  forEachStmt(body, [&](const Stmt &stmt) {
    for (const Expr operand : operandsOf(stmt))
      callsLoose = callsLoose || anyOf(operand, [](Expr part) {
                     return calleeOf(part) && factsOf(*calleeOf(part)).accuracy == Accuracy::Loose;
                   });
  });
  return localBytes <= MostLocalBytes && !callsLoose;
}

} // namespace

std::set<const Stmt *> findUncertainLoops(const Body &body, const Variance &variance) {
  std::set<const Stmt *> found;
  addUncertain(body, variance, false, found);
  return found;
}

std::optional<Slice> sliceForTrips(const Nest &nest, const std::vector<Cost> &costs,
                                   const std::set<const Stmt *> &uncertain,
                                   const Loops &independent) {
  if (operationsIn(nest.body) > MostOperations)
    return std::nullopt;
  Slice slice = Slicer(nest, costs, uncertain, independent).run();
  return isHarmless(slice.sampler.body) ? std::optional(std::move(slice)) : std::nullopt;
}

} // namespace looplift::analysis
