#include "sites/Causes.h"

#include "analysis/Obstacles.h"
#include "analysis/Work.h"
#include "ir/Effort.h"
#include "ir/Liveness.h"
#include "ir/Print.h"
#include "ir/Wording.h"
#include "ir/site/Target.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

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

bool mayBeLong(const Stmt &loop) {
  return loop.kind == Stmt::Kind::For &&
         (!asInteger(tripCount(loop)) || analysis::guessTrips(loop) >= Gpu.fewestThreads);
}

/// The most dimensions in which a store within a loop goes over its array.
struct Dimensions {
  /// Of the stores that move with the counter.
  int moving = -1;
  int fixed = -1;

  void add(const Body &body, Expr counter, std::vector<const Stmt *> &loops) {
    for (const Stmt &stmt : body) {
      const bool moves = isStore(stmt) && counter && movesWith(stmt.target, counter);
      if (moves || (isStore(stmt) && !loops.empty())) {
        int &most = moves ? moving : fixed;
        most = std::max<int>(most, std::ranges::count_if(loops, [&](const Stmt *loop) {
                               return mayBeLong(*loop) && movesWith(stmt.target, loop->target);
                             }));
      }
      if (isLoop(stmt))
        loops.push_back(&stmt);
      add(stmt.body, counter, loops);
      add(stmt.otherwise, counter, loops);
      if (isLoop(stmt))
        loops.pop_back();
    }
  }
};

/// An input that is an object has its address in a variable, but the user writes `grid.n`.
Expr withMembersNamed(Expr expr, const Region &region) {
  return rewrite(expr, [&](Expr part) {
    const Expr member = part->op == Op::Load && part[0]->op == Op::Field ? part[0] : Expr();
    const auto isObject = [&](const Input &input) {
      return input.kind == Input::Kind::Address && input.variable == member[0] &&
             input.variable->name != "this";
    };
    return member && isUsersMember(member) && std::ranges::any_of(region.inputs, isObject)
               ? variable(member[0]->name + "." + member->name, part->type)
               : Expr();
  });
}

bool isInBulkCall(std::span<const Statement> statements, const Location &place) {
  return std::ranges::any_of(statements, [&](const Statement &statement) {
    if (statement.kind == Statement::Kind::BulkCall)
      return statement.where <= place && place.file == statement.where.file &&
             place.line <= statement.endLine;
    return std::ranges::any_of(statement.children, [&](const Sequence &child) {
      return isInBulkCall(child.statements, place);
    });
  });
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
  Dimensions dimensions;
  std::vector<const Stmt *> loops;
  dimensions.add(own ? own->body : region.body,
                 own && own->kind == Stmt::Kind::For ? own->target : Expr(), loops);
  // It may keep a record of each step, as in `trace[probe][step]`.
  return dimensions.fixed > dimensions.moving;
}

bool threadsOnlyRepeat(const Statement &nest, const Region &region, const SiteIR &plan) {
  const Stmt *own = ownLoop(nest, region.body);
  if (!own || own->kind != Stmt::Kind::For || !hasLoop(own->body))
    return false;
  const Effects effects = effectsOf(own->body);
  if (effects.read.contains(own->target) ||
      !Liveness(own->body, {}, effects.assigned).atStart().empty())
    return false;
  return std::ranges::any_of(plan.nests(), [&](const NestPtr &planned) {
    const Loops threads = parallelLoopsOf(*planned);
    return !threads.empty() && threads[0]->where == own->where;
  });
}

std::string describeTrips(const Statement &nest, const std::optional<Region> &region) {
  const Stmt *own = region ? ownLoop(nest, region->body) : nullptr;
  if (!own || own->kind != Stmt::Kind::For)
    return "in each iteration";
  const Expr trips = withMembersNamed(polynomialOf(tripBound(*own)).toExpr(), *region);
  return quoteForUser(trips) ? describe(trips) + " times" : "in each iteration";
}

std::string describeConditions(std::span<const Statement> statements, const Region &region,
                               const SiteIR &plan) {
  // What a loop's own header needs, such as a limit that is not negative, hardly ever fails. Nor
  // does what a library asserts of its operands.
  std::set<Location> headers;
  forEachStmt(region.body, [&](const Stmt &stmt) {
    if (isLoop(stmt))
      headers.insert(stmt.where);
  });
  // Such as those by which a std::function chooses among its targets.
  const auto isLibrarysMember = [](Expr part) {
    return part->op == Op::Load && part->type == Type::Pointer && part[0]->op == Op::Field &&
           !isUsersMember(part[0]);
  };
  std::set<std::string> flags;
  for (const Stmt *flag : assumedFlagsOf(region.body))
    if (const auto text = quoteForUser(withMembersNamed(flag->value, region));
        text && !headers.contains(flag->where) && !isInBulkCall(statements, flag->where) &&
        !anyOf(flag->value, isLibrarysMember))
      flags.insert(*text);
  std::string text = flags.empty() ? "" : fmt::format("; only while {}", fmt::join(flags, " and "));
  Expr filled = boolean(true);
  for (const Check &check : plan.premises.checks)
    if (plan.isDoubtful && check.risk == Check::Risk::Unfilled)
      filled = bothOf(filled, check.holds);
  if (filled != boolean(true))
    text += "; if " + describeCheck(filled) + " finds its work arrays filled before they are read";
  return text;
}

std::vector<const Stmt *> assumedFlagsOf(const Body &body) {
  const ExprSet assigned = effectsOf(body).assigned;
  std::vector<const Stmt *> flags;
  forEachStmt(body, [&](const Stmt &stmt) {
    if (stmt.kind == Stmt::Kind::Require && !stmt.limit && !mentionsAny(stmt.value, assigned))
      flags.push_back(&stmt);
  });
  return flags;
}

} // namespace looplift::sites
