#include "schedule/gpu/Stages.h"

#include "analysis/Work.h"
#include "ir/Liveness.h"
#include "schedule/gpu/Operands.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace looplift::gpu {
namespace {

using namespace ir;
using analysis::Access;
using Kind = Stmt::Kind;
using Shape = Staging::Shape;
using Stage = Staging::Stage;
using Sweep = Staging::Sweep;

constexpr std::size_t MostOperands = 4;
/// A loop that is known to be shorter is left to the compiler, which unrolls it.
constexpr double ShortLoop = 16;
/// What is not staged is either written out for each of a thread's cells, or done by few threads.
constexpr int MostInStep = 40;
constexpr int MostInStage = 120;

bool dependsOn(const Access &access, Expr counter) { return mentions(access.load, counter); }

/// Whether the cells of neighbouring iterations are known to lie less than so many bytes apart.
bool isCloseAlong(const Access &access, Expr counter, std::int64_t bytes) {
  const auto uses = [&](Expr atom) { return mentions(atom, counter); };
  const std::int64_t stride = access.byte.coefficient({counter});
  return std::abs(stride) < bytes &&
         access.byte.termsWith(uses) == Polynomial::atom(counter) * stride &&
         std::ranges::none_of(
             access.rows(), [&](const Polynomial &row) { return row.hasAtom(uses); });
}

class Stager {
public:
  Stager(const Nest &nest, const analysis::Accesses &accesses, const Staging &staging,
         const std::set<Array> &changing, const SiteIR &site, const Target &target)
      : nest(nest), accesses(accesses), shape(staging.shape), tileAxes(staging.tileAxes()),
        changing(changing), site(site), target(target), axes(axesOf(nest)),
        body(withoutParallelLoops(nest.body)), liveness(body, {}) {}

  std::optional<Staging::Stages> run() {
    if (parallelLoops != axes.size())
      return std::nullopt;
    Staging::Stages staged{nest.where(), {Stage()}};
    for (const auto &[variable, entry] : nest.initial)
      if (liveness.atStart().contains(variable))
        staged.all[0].before.push_back(assign(variable, entry));
    for (const Stmt &stmt : body)
      if (!addSweep(stmt, staged))
        staged.all.back().before.push_back(stmt);
    addSharedVariables(staged);

    const auto isShort = [](const Stage &stage) {
      return !hasLoop(stage.before) && analysis::operationsIn(stage.before) <= MostInStage;
    };
    const bool suits = std::ranges::all_of(staged.all, isShort) &&
                       std::ranges::none_of(staged.carried, [&](Expr storage) {
                         return storage->op == Op::Array || accesses.isCounter(storage);
                       });
    return suits ? std::optional(std::move(staged)) : std::nullopt;
  }

private:
  /// What one thread runs. A parallel loop under a condition stays, and so rules the nest out.
  Body withoutParallelLoops(const Body &list) {
    Body result;
    for (const Stmt &stmt : list) {
      if (stmt.isParallel()) {
        ++parallelLoops;
        append(result, withoutParallelLoops(stmt.body));
      } else if (stmt.kind != Kind::Declare || stmt.target->op == Op::Array) {
        result.push_back(stmt);
        if (stmt.kind == Kind::For)
          result.back().body = withoutParallelLoops(stmt.body);
      }
    }
    return result;
  }

  [[nodiscard]] OperandRule ruleFor(const Stmt &loop) const {
    OperandRule rule{std::vector<ExprSet>(tileAxes), changing, liveness.atHead(loop)};
    rule.lasting.insert(liveness.after(loop).begin(), liveness.after(loop).end());
    for (std::size_t axis = 0; axis < tileAxes && shape != Shape::Rows; ++axis)
      rule.counters[axis] = {axes[axis]->target,
                             axes[tileAxes < axes.size() ? tileAxes : axis]->target};
    return rule;
  }

  bool addSweep(const Stmt &loop, Staging::Stages &staged) const {
    if (loop.kind != Kind::For || analysis::guessTrips(loop) < ShortLoop ||
        reducesInOrder(loop.body))
      return false;
    std::optional<SplitLoop> split = splitLoop(accesses, loop, ruleFor(loop));
    if (!split || split->operands.size() > MostOperands ||
        analysis::operationsIn(split->step) > MostInStep)
      return false;
    Sweep sweep{loop.target, writtenOut(loop.value, loop), writtenOut(loop.limit, loop)};
    Body before;
    Stage next;
    if (shape == Shape::Rows
            ? !rowsAdjoin(sweep)
            : !accesses.isRectangular(loop) || !readsMatrices(*split, loop.target) ||
                  !keepCellsInVariables(*split, before, next.before))
      return false;

    for (const Operand &operand : split->operands)
      sweep.operands.push_back(placed(operand, loop.target));
    sweep.step = std::move(split->step);
    std::ranges::set_intersection(effectsOf(sweep.step).assigned, liveness.atHead(loop),
                                  std::inserter(staged.carried, staged.carried.end()));
    append(staged.all.back().before, std::move(before));
    staged.all.back().sweep = std::move(sweep);
    staged.all.push_back(std::move(next));
    return true;
  }

  [[nodiscard]] Staging::Operand placed(const Operand &operand, Expr sweep) const {
    Staging::Operand result = operand;
    result.axis = operand.counters.contains(axes[0]->target) ? 0 : tileAxes - 1;
    result.liesInDepth = std::ranges::any_of(operand.accesses, [&](const Access *access) {
      return dependsOn(*access, sweep) && isCloseAlong(*access, sweep, target.lineBytes) &&
             !isCloseAlong(*access, axes[result.axis]->target, target.lineBytes);
    });
    return result;
  }

  /// A loop's bound, without the variables that are set just for it.
  [[nodiscard]] Expr writtenOut(Expr bound, const Stmt &loop) const {
    ExprSet unknown;
    for (const Stmt &stmt : llvm::reverse(std::span(body.data(), &loop))) {
      if (stmt.kind == Kind::Assign && stmt.target->op == Op::Variable &&
          !unknown.contains(stmt.target) && !mentionsAny(stmt.value, unknown))
        bound = substitute(bound, {{stmt.target, stmt.value}});
      unknown.merge(effectsOf(stmt).assigned);
    }
    return bound;
  }

  /// The access that a row's bound is read with, if nothing else in the bound varies.
  [[nodiscard]] const Access *tableOf(Expr bound) const {
    for (const Access &access : accesses.all)
      if (!changing.contains(access.array()) && mentions(bound, access.load) &&
          !accesses.varies(substitute(bound, {{access.load, zero(access.load->type)}})))
        return &access;
    return nullptr;
  }

  /// Whether each row ends where the next starts. Then some row has each entry between the start
  /// of one row and that of a later one, even if the starts do not ascend.
  [[nodiscard]] bool rowsAdjoin(const Sweep &sweep) const {
    const Access *first = tableOf(sweep.first);
    const Access *limit = tableOf(sweep.limit);
    const Expr row = axes[0]->target;
    const auto varies = [&](const Polynomial &index) { return accesses.varies(index); };
    return first && limit && first->array() == limit->array() &&
           std::ranges::equal(first->rows(), limit->rows()) &&
           first->load->type == limit->load->type && std::ranges::none_of(first->rows(), varies) &&
           accesses.soleCounter(first->byte) == row &&
           limit->byte - first->byte == first->byte.coefficient({row}) &&
           polynomialOf(substitute(sweep.first, {{first->load, limit->load}})) ==
               polynomialOf(sweep.limit);
  }

  /// Whether each axis has an access that depends on it and on the sweep.
  [[nodiscard]] bool readsMatrices(const SplitLoop &split, Expr sweep) const {
    return std::ranges::all_of(std::span(axes).first(tileAxes), [&](const Stmt *axis) {
      return std::ranges::any_of(split.operands, [&](const Operand &operand) {
        return std::ranges::any_of(operand.accesses, [&](const Access *access) {
          return dependsOn(*access, axis->target) && dependsOn(*access, sweep);
        });
      });
    });
  }

  /// The subscripts of scratch memory are not known to name different cells.
  static bool mayBeOneCell(const Access &a, const Access &b) {
    return a.array().space == Space::Scratch ? a.array() == b.array() : analysis::mayConflict(a, b);
  }

  /// A tile also takes steps for cells that the nest does not have, so they must not touch memory.
  bool keepCellsInVariables(SplitLoop &split, Body &loads, Body &stores) const {
    ExprMap variables;
    for (const Expr cell : split.cells) {
      if (site.arrays.at(arrayOf(cell)).coincides)
        return false;
      const Expr own = variables[cell] = variable(arrayOf(cell).name() + "_kept", cell->type);
      loads.push_back(assign(own, cell));
      bool stored = false;
      forEachStmt(split.step, [&](const Stmt &stmt) { stored = stored || stmt.target == cell; });
      if (stored)
        stores.push_back(assign(cell, own));
    }
    for (const Access &a : accesses.all)
      for (const Access &b : accesses.all)
        if (a.load != b.load && variables.contains(a.load) && variables.contains(b.load) &&
            mayBeOneCell(a, b))
          return false;
    substitute(split.step, variables);
    bool harmless = true;
    forEachStmt(split.step, [&](const Stmt &stmt) {
      for (const Expr part : {stmt.target, stmt.value})
        harmless = harmless && (!part || cannotFault(part));
    });
    return harmless;
  }

  static void addSharedVariables(Staging::Stages &staged) {
    std::map<Expr, int> users;
    ExprSet assigned;
    const auto count = [&](const Body &code) {
      ExprSet used = effectsOf(code).read;
      forEachStmt(code, [&](const Stmt &stmt) {
        if (stmt.kind == Kind::Assign && !isStore(stmt))
          used.insert(*assigned.insert(storageSetBy(stmt)).first);
      });
      for (const Expr storage : used)
        ++users[storage];
    };
    for (const Stage &stage : staged.all) {
      count(stage.before);
      if (stage.sweep)
        count(stage.sweep->step);
    }
    for (const Expr storage : assigned)
      if (users[storage] > 1)
        staged.carried.insert(storage);
  }

  const Nest &nest;
  const analysis::Accesses &accesses;
  Shape shape;
  std::size_t tileAxes;
  const std::set<Array> &changing;
  const SiteIR &site;
  const Target &target;
  Loops axes;
  std::size_t parallelLoops = 0;
  Body body;
  Liveness liveness;
};

} // namespace

std::optional<Staging::Stages> stagesOf(const Nest &nest, const analysis::Accesses &accesses,
                                        const Staging &staging, const std::set<Array> &changing,
                                        const SiteIR &site, const Target &target) {
  return Stager(nest, accesses, staging, changing, site, target).run();
}

bool cannotFault(Expr expr) { return !hasLoad(expr) && analysis::takesAnyValues(expr); }

} // namespace looplift::gpu
