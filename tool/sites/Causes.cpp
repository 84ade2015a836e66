#include "sites/Causes.h"

#include "analysis/Obstacles.h"
#include "analysis/Work.h"
#include "ir/Effort.h"
#include "ir/Print.h"
#include "ir/site/Target.h"

namespace looplift::sites {
namespace {

using namespace ir;

constexpr std::int64_t MostSteps = 5'000'000;

/// Null if normalising has left none.
const Stmt *ownLoop(const Statement &nest, const Body &body) {
  const Stmt *found = nullptr;
  forEachStmt(body, [&](const Stmt &stmt) {
    if (!found && isLoop(stmt) && stmt.where == nest.where)
      found = &stmt;
  });
  return found;
}

/// Why the first of the nest's long serial loops is serial.
std::optional<Refusal> obstacleIn(const Nest &nest) {
  const analysis::Accesses accesses(nest.body);
  analysis::Answers answers;
  const analysis::Dependences dependences(accesses, answers);
  std::optional<Refusal> found;
  forEachStmt(nest.body, [&](const Stmt &loop) {
    if (!found && loop.kind == Stmt::Kind::For && !loop.isParallel() &&
        accesses.loops.at(&loop).context.loops.empty() &&
        analysis::guessTrips(loop) >= Gpu.fewestThreads)
      found =
          findObstacle(loop, analysis::Scalars(nest.body), dependences, {nest, accesses, answers});
  });
  return found;
}

/// `step % 2` only chooses among arrays that take turns.
bool movesWith(Expr address, Expr counter) {
  bool moves = false;
  explore(address, [&](Expr part) {
    moves = moves || part == counter;
    return part->op != Op::Remainder && part->op != Op::BitAnd;
  });
  return moves;
}

} // namespace

Refusal whyFewThreads(const Statement &nest, const Region &region, const SiteIR &plan) {
  // A loop that was not counted is planned as one thread's statement, however long it runs.
  if (const Stmt *loop = ownLoop(nest, region.body); loop && loop->kind == Stmt::Kind::Loop)
    return {Reason::UncountedLoop, nest.where,
            "the number of iterations is not known when the loop starts"};
  std::optional<Refusal> found;
  withAllowance(MostSteps, [&] {
    for (const NestPtr &planned : plan.nests())
      found = found ? found : obstacleIn(*planned);
  });
  return found.value_or(
      Refusal{Reason::TooSmall, nest.where, "too few of its iterations can run at once"});
}

bool isTimeLoop(const Statement &nest, const Region &region) {
  const Stmt *own = ownLoop(nest, region.body);
  bool stores = false;
  bool moves = false;
  forEachStmt(own ? own->body : region.body, [&](const Stmt &loop) {
    if (isLoop(loop))
      forEachStmt(loop, [&](const Stmt &stmt) {
        stores = stores || isStore(stmt);
        moves = moves || (isStore(stmt) && own && own->kind == Stmt::Kind::For &&
                          movesWith(stmt.target, own->target));
      });
  });
  return stores && !moves;
}

std::string describeTrips(const Statement &nest, const std::optional<Region> &region) {
  const Stmt *own = region ? ownLoop(nest, region->body) : nullptr;
  if (!own || own->kind != Stmt::Kind::For)
    return "in each iteration";
  return describe(polynomialOf(tripBound(*own)).toExpr()) + " times";
}

} // namespace looplift::sites
