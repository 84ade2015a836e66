// Makes threads harmless that run iterations which the program, leaving early, never reaches.
//   for (i...) { require (w[i] >= 0); y[i] = table[kind[i]]; while (far(x)) x = next(x); }
// Past the first negative weight, `kind` and `x` may hold anything. So what only the program's own
// correctness has kept in bounds gets a check, and so does the length of a loop that data decide.
#include "analysis/Ranges.h"
#include "analysis/Work.h"
#include "ir/site/Checks.h"
#include "transform/Pass.h"
#include "transform/Rewriting.h"

#include <limits>

namespace looplift::transform {
namespace {

using namespace ir;
using analysis::Access;
using analysis::Accesses;
using Kind = Stmt::Kind;

/// After so many trips, a loop looks whether a check has failed.
constexpr std::int64_t FewTrips = 1024;
/// One with more may never end. The failing thread may be queued behind it.
constexpr std::int64_t MostTrips = 1 << 24;

Expr mayGoOn(Expr trips, Expr hasFailed) {
  return binary(Op::And, binary(Op::Less, trips, constant(MostTrips)), unary(Op::Not, hasFailed));
}

Body withCountedTrips(Stmt loop, Expr hasFailed) {
  const Expr trips = variable("trips", Type::I64);
  const Expr isDue =
      binary(Op::Equal, binary(Op::BitAnd, trips, constant(FewTrips - 1)), constant(0));
  loop.body.insert(
      loop.body.begin(),
      {assign(trips, binary(Op::Add, trips, constant(1)), loop.where),
       branch(isDue, {require(mayGoOn(trips, hasFailed), loop.where)}, {}, loop.where)});
  return {assign(trips, constant(0), loop.where), std::move(loop)};
}

class Hardener {
public:
  Hardener(const Accesses &accesses, const SiteIR &site) : accesses(accesses), site(site) {
    for (const Access &access : accesses.all)
      if (!isExact(access))
        inexact.emplace(access.stmt, access.load);
  }

  Body harden(const Body &body) {
    Body result;
    for (const Stmt &stmt : body) {
      if (stmt.kind != Kind::For || !accesses.isRectangular(stmt))
        addChecks(stmt, result);
      Stmt copy = stmt;
      if (stmt.kind == Kind::Reduce) {
        for (const Stmt &companion : stmt.body)
          addChecks(companion, result);
        result.push_back(std::move(copy));
        continue;
      }
      if (stmt.kind == Kind::For)
        loops.push_back(&stmt);
      copy.body = harden(stmt.body);
      copy.otherwise = harden(stmt.otherwise);
      if (stmt.kind == Kind::For)
        loops.pop_back();
      append(result, withLimit(std::move(copy)));
    }
    return result;
  }

private:
  /// Whether its footprint is all that it can touch, and was not cut down to its object.
  [[nodiscard]] bool isExact(const Access &access) const {
    const auto isLinear = [&](const auto &term) {
      const auto varies = [&](Expr atom) { return accesses.varies(atom); };
      const auto moving = llvm::find_if(term.first, varies);
      return moving == term.first.end() ||
             (accesses.isCounter(*moving) && llvm::count_if(term.first, varies) == 1);
    };
    return llvm::all_of(access.byte.terms(), isLinear) &&
           analysis::Ranges(accesses, access.context, {}).isBox();
  }

  [[nodiscard]] Body withLimit(Stmt stmt) const {
    const Expr hasFailed = site.speculation.hasFailed;
    if (stmt.kind == Kind::Loop)
      return withCountedTrips(std::move(stmt), hasFailed);
    if (stmt.kind != Kind::For || stmt.schedule.kind != Schedule::Kind::Serial)
      return {std::move(stmt)};
    const Expr most = analysis::mostTrips(accesses, stmt);
    if (most && asInteger(most).value_or(MostTrips) <= FewTrips)
      return {std::move(stmt)};
    if (!effectsOf(stmt.body).left.empty())
      return withCountedTrips(std::move(stmt), hasFailed);
    const Expr trips = tripBound(stmt);
    if (most || accesses.isPure(trips))
      return {std::move(stmt)};
    return {require(binary(Op::Or, binary(Op::LessEqual, trips, constant(FewTrips)),
                           mayGoOn(trips, hasFailed)),
                    stmt.where),
            std::move(stmt)};
  }

  /// What must hold for the operation itself.
  [[nodiscard]] Expr conditionOf(Expr part, const Stmt &stmt) const {
    if (part->op == Op::Element)
      return isWithin(convert(Type::I64, part[1]), constant(part[0]->integer - 1));
    if ((part->op == Op::Divide || part->op == Op::Remainder) && !isFloat(part->type)) {
      const auto differs = [&](Expr operand, std::int64_t value) {
        return binary(Op::NotEqual, operand, integer(part->type, value));
      };
      const std::int64_t lowest =
          std::numeric_limits<std::int64_t>::min() >> (64 - 8 * sizeOf(part->type));
      return binary(Op::And, differs(part[1], 0),
                    isSigned(part->type)
                        ? binary(Op::Or, differs(part[1], -1), differs(part[0], lowest))
                        : boolean(true));
    }
    if (part->op != Op::Load || !inexact.contains({&stmt, part}) || bufferOf(part).rows > 0)
      return boolean(true);
    const auto object = site.objects.find(arrayOf(part).root);
    if (object == site.objects.end() || (!object->second.bytes && !object->second.capacity))
      return boolean(true);
    const Expr size =
        object->second.bytes ? constant(object->second.bytes) : object->second.capacity;
    return isWithin(byteOf(part).toExpr(),
                    binary(Op::Subtract, size, constant(sizeOf(part->type))));
  }

  void addChecks(const Stmt &stmt, Body &into) const {
    std::set<std::pair<Expr, Expr>> seen;
    const auto walk = [&](const auto &self, Expr part, Expr guard) -> void {
      if (!part || part->op == Op::Array || !seen.emplace(part, guard).second)
        return;
      const bool isLazy = part->op == Op::Select || part->op == Op::And || part->op == Op::Or;
      const std::size_t count = part->op == Op::Cell ? part->buffer->rank() : part->operands.size();
      for (std::size_t at = 0; at < count; ++at) {
        const bool ifNot = at == 2 || part->op == Op::Or;
        self(self, part[at],
             isLazy && at > 0 ? binary(Op::And, guard, ifNot ? unary(Op::Not, part[0]) : part[0])
                              : guard);
      }
      if (const Expr holds = conditionOf(part, stmt); holds != boolean(true))
        into.push_back(require(binary(Op::Or, unary(Op::Not, guard), holds), stmt.where));
    };
    for (const Expr root : {stmt.value, stmt.limit, stmt.target})
      walk(walk, root, boolean(true));
  }

  /// True at once where the constant bounds of loops settle it.
  [[nodiscard]] Expr isWithin(Expr index, Expr last) const {
    Polynomial least = polynomialOf(index);
    Polynomial most = least;
    for (const Stmt *loop : loops) {
      const std::int64_t factor = least.coefficient({loop->target});
      const auto start = asInteger(loop->value);
      const auto end = asInteger(loop->limit);
      if (!start || !end)
        continue;
      const auto [low, high] =
          std::minmax({factor * *start, factor * (*end - (loop->step > 0 ? 1 : -1))});
      const Polynomial term = Polynomial::atom(loop->target) * factor;
      least = least - term + low;
      most = most - term + high;
    }
    if (least.asConstant().value_or(-1) >= 0 && most.asConstant() <= asInteger(last))
      return boolean(true);
    return binary(Op::And, binary(Op::GreaterEqual, index, constant(0)),
                  binary(Op::LessEqual, index, last));
  }

  const Accesses &accesses;
  const SiteIR &site;
  std::set<std::pair<const Stmt *, Expr>> inexact;
  /// Round the statement in hand.
  Loops loops;
};

bool mayLeave(const NestPtr &nest) {
  bool found = false;
  forEachStmt(nest->body, [&](const Stmt &stmt) {
    found = found || (stmt.kind == Kind::Require && markOf(stmt) == 0);
  });
  return found;
}

/// Whether a long loop within the nest could launch by itself, should the nest's checks fail often.
bool holdsUncheckedLoop(const NestPtr &nest) {
  bool found = false;
  forEachStmt(nest->body.front().body, [&](const Stmt &loop) {
    found = found ||
            (analysis::isLine(loop) && !hasRequire(loop.body) && !effectsOf(loop).stored.empty());
  });
  return found && hasRequire(nest->body);
}

/// Past an exit, data may give a loop any length. It ends once a load has found nothing.
Body hardenInspector(const Body &body, Expr hasFailed) {
  const ExprSet assigned = effectsOf(body).assigned;
  return expanded(body, [&](const Stmt &, Stmt stmt) {
    if (stmt.kind == Kind::Loop)
      return withCountedTrips(std::move(stmt), boolean(false));
    if (stmt.kind == Kind::For &&
        (hasLoad(tripBound(stmt)) || mentionsAny(tripBound(stmt), assigned)))
      stmt.body.insert(stmt.body.begin(), require(unary(Op::Not, hasFailed), stmt.where));
    return Body{std::move(stmt)};
  });
}

} // namespace

Outcome harden(SiteIR site, Context &context) {
  const bool isSearch = static_cast<bool>(site.speculation.horizon);
  site.speculation.onlyOfPlan = !isSearch && llvm::none_of(site.nests(), mayLeave);
  const bool threadsStray =
      !site.speculation.onlyOfPlan ||
      llvm::any_of(site.nests(), [](const NestPtr &nest) { return nest->owners.steer; });
  if (!threadsStray && !inspectsPastExits(site))
    return site;
  site.speculation.hasFailed = variable("failed", Type::Bool);
  for (Inspector &inspector : site.premises.inspectors)
    inspector.body = hardenInspector(inspector.body, site.speculation.hasFailed);
  if (!threadsStray)
    return site;
  site.isDoubtful = site.isDoubtful || llvm::any_of(site.asWritten, holdsUncheckedLoop);
  // The first part of a loop that was cut runs past the iteration in which a later part leaves.
  const Nests nests = site.nests();
  const std::span early(nests.begin(), llvm::find_if(llvm::reverse(nests), mayLeave).base());
  return forEachNest(site, [&](const NestPtr &nest) {
    if (!hasRequire(nest->body) && !isSearch && !llvm::is_contained(early, nest))
      return unchanged(nest);
    Nest hardened = *nest;
    hardened.body = Hardener(context.analyses.accesses(nest), site).harden(nest->body);
    if (hasRequire(nest->body) && !site.speculation.onlyOfPlan)
      hardened.remarks.emplace_back("checked by its threads");
    return unchanged(share(std::move(hardened)));
  });
}

} // namespace looplift::transform
