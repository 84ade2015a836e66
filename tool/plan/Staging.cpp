#include "plan/Staging.h"

#include "ir/Liveness.h"
#include "ir/Print.h"
#include "plan/SitePlan.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <span>

namespace looplift::plan {
namespace {

using namespace ir;
using analysis::Access;
using Kind = Stmt::Kind;
using Pieces = std::span<const Piece *const>;
using Shape = Staging::Shape;

constexpr std::size_t MostOperands = 4;
/// A loop that is known to be shorter is left to the compiler, which unrolls it.
constexpr double ShortLoop = 16;
/// What is not staged is either written out for each of a thread's cells, or done by few threads.
constexpr int MostInStep = 40;
constexpr int MostInStage = 120;
constexpr std::int64_t LineBytes = 128;

int operationsIn(const Body &body) {
  int count = 0;
  forEachStmt(body, [&](const Stmt &stmt) {
    count += isLoop(stmt) ? MostInStage + 1 : plan::operationsIn(stmt);
  });
  return count;
}

bool dependsOn(const Access &access, Expr counter) { return mentions(access.load, counter); }

/// The bytes between the cells of neighbouring iterations, or LineBytes if that is not known.
std::int64_t strideAlong(const Access &access, Expr counter) {
  const auto uses = [&](Expr atom) { return mentions(atom, counter); };
  const std::int64_t bytes = access.byte.coefficient({counter});
  const bool known =
      access.byte.termsWith(uses) == Polynomial::atom(counter) * bytes &&
      std::ranges::none_of(access.rows, [&](const Polynomial &row) { return row.hasAtom(uses); });
  return known ? std::abs(bytes) : LineBytes;
}

/// Whether evaluating it with any values at all is harmless.
bool cannotFault(Expr expr) { return !hasLoad(expr) && takesAnyValues(expr); }

ExprSet foldedBy(const Piece &piece) {
  ExprSet variables;
  for (const analysis::Result &result : piece.results)
    variables.insert(result.variable);
  return variables;
}

/// Cuts one piece into stages.
class Stager {
public:
  Stager(const SitePlan &plan, const Piece &piece, const Staging &staging,
         const std::set<analysis::Array> &changing)
      : plan(plan), piece(piece), shape(staging.shape), axes(staging.axes()), changing(changing),
        body(withoutThreadLoops(piece.part.body)), folded(foldedBy(piece)),
        liveness(body, {}, folded) {}

  std::optional<StagedPiece> run() {
    if (threadLoops != piece.threads.size())
      return std::nullopt;
    StagedPiece staged{&piece, {Stage()}};
    for (const auto &[variable, entry] : piece.part.initial)
      if (liveness.atStart().contains(variable) && !folded.contains(variable))
        staged.stages[0].before.push_back(assign(variable, entry));
    for (const Stmt &stmt : body)
      if (!addSweep(stmt, staged))
        staged.stages.back().before.push_back(stmt);
    addSharedVariables(staged);
    for (const Expr variable : folded)
      staged.carried.erase(variable);
    ExprSet counters;
    for (const auto &[loop, start] : piece.accesses.loops)
      counters.insert(loop->target);
    const bool suits = std::ranges::all_of(staged.stages,
                                           [](const Stage &stage) {
                                             return operationsIn(stage.before) <= MostInStage;
                                           }) &&
                       std::ranges::none_of(staged.carried, [&](Expr storage) {
                         return storage->op == Op::Array || counters.contains(storage);
                       });
    return suits ? std::optional(std::move(staged)) : std::nullopt;
  }

private:
  /// What one thread runs. A thread loop under a condition stays, and so rules the piece out.
  Body withoutThreadLoops(const Body &list) {
    Body result;
    for (const Stmt &stmt : list) {
      if (piece.isThread(stmt)) {
        ++threadLoops;
        append(result, withoutThreadLoops(stmt.body));
      } else if (stmt.kind != Kind::Assume &&
                 (stmt.kind != Kind::Declare || stmt.target->op == Op::Array)) {
        result.push_back(stmt);
        if (stmt.kind == Kind::For)
          result.back().body = withoutThreadLoops(stmt.body);
      }
    }
    return result;
  }

  [[nodiscard]] OperandRule ruleFor(const Stmt &loop) const {
    OperandRule rule{std::vector<ExprSet>(axes), changing, liveness.atHead(loop)};
    rule.lasting.insert(liveness.after(loop).begin(), liveness.after(loop).end());
    for (std::size_t axis = 0; axis < axes && shape != Shape::Rows; ++axis)
      rule.counters[axis] = {piece.axes[axis]->target,
                             piece.axes[axes < piece.axes.size() ? axes : axis]->target};
    return rule;
  }

  bool addSweep(const Stmt &loop, StagedPiece &staged) const {
    if (loop.kind != Kind::For || guessTrips(loop) < ShortLoop)
      return false;
    std::optional<SplitLoop> split = splitLoop(piece, loop, ruleFor(loop));
    if (!split || split->operands.size() > MostOperands || operationsIn(split->step) > MostInStep ||
        llvm::any_of(effectsOf(split->step).assigned,
                     [&](Expr storage) { return folded.contains(storage); }))
      return false;
    Sweep sweep{loop.target, writtenOut(loop.value, loop), writtenOut(loop.limit, loop),
                std::move(*split)};
    Body before;
    Stage next;
    if (shape == Shape::Rows ? !rowsAdjoin(sweep)
                             : !piece.accesses.isRectangular(loop) || !readsMatrices(sweep) ||
                                   !keepCellsInVariables(sweep.split, before, next.before))
      return false;
    const ExprSet assigned = effectsOf(sweep.split.step).assigned;
    std::ranges::set_intersection(assigned, liveness.atHead(loop),
                                  std::inserter(staged.carried, staged.carried.end()));
    append(staged.stages.back().before, std::move(before));
    staged.stages.back().sweep = std::move(sweep);
    staged.stages.push_back(std::move(next));
    return true;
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
    for (const Access &access : piece.accesses.all)
      if (!changing.contains(access.array) && mentions(bound, access.load) &&
          !piece.accesses.varies(substitute(bound, {{access.load, zero(access.load->type)}})))
        return &access;
    return nullptr;
  }

  /// Whether each row ends where the next starts. Then some row has each entry between the start
  /// of one row and that of a later one, even if the starts do not ascend.
  [[nodiscard]] bool rowsAdjoin(const Sweep &sweep) const {
    const Access *first = tableOf(sweep.first);
    const Access *limit = tableOf(sweep.limit);
    const Expr row = piece.axes[0]->target;
    const auto varies = [&](const Polynomial &index) { return piece.accesses.varies(index); };
    return first && limit && first->array == limit->array && first->rows == limit->rows &&
           first->load->type == limit->load->type && std::ranges::none_of(first->rows, varies) &&
           piece.accesses.soleCounter(first->byte) == row &&
           limit->byte - first->byte == first->byte.coefficient({row}) &&
           polynomialOf(substitute(sweep.first, {{first->load, limit->load}})) ==
               polynomialOf(sweep.limit);
  }

  /// Whether each axis has an access that depends on it and on the sweep.
  [[nodiscard]] bool readsMatrices(const Sweep &sweep) const {
    return std::ranges::all_of(std::span(piece.axes).first(axes), [&](const Stmt *axis) {
      return std::ranges::any_of(sweep.split.operands, [&](const Operand &operand) {
        return std::ranges::any_of(operand.accesses, [&](const Access *access) {
          return dependsOn(*access, axis->target) && dependsOn(*access, sweep.counter);
        });
      });
    });
  }

  /// A tile also takes steps for cells that the nest does not have, so they must not touch memory.
  bool keepCellsInVariables(SplitLoop &split, Body &loads, Body &stores) const {
    ExprMap variables;
    for (const Expr cell : split.cells) {
      const Access &access = accessOf(piece, cell);
      if (plan.arrays.at(access.array).coincides)
        return false;
      const Expr own = variables[cell] = variable(access.array.root->name + "_kept", cell->type);
      loads.push_back(assign(own, cell));
      bool stored = false;
      forEachStmt(split.step, [&](const Stmt &stmt) { stored = stored || stmt.target == cell; });
      if (stored)
        stores.push_back(assign(cell, own));
    }
    for (const Access &a : piece.accesses.all)
      for (const Access &b : piece.accesses.all)
        if (a.load != b.load && variables.contains(a.load) && variables.contains(b.load) &&
            analysis::mayConflict(a, b))
          return false;
    substitute(split.step, variables);
    bool harmless = true;
    forEachStmt(split.step, [&](const Stmt &stmt) {
      for (const Expr part : {stmt.target, stmt.value})
        harmless = harmless && (!part || cannotFault(part));
    });
    return harmless;
  }

  static void addSharedVariables(StagedPiece &staged) {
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
    for (const Stage &stage : staged.stages) {
      count(stage.before);
      if (stage.sweep)
        count(stage.sweep->split.step);
    }
    for (const Expr storage : assigned)
      if (users[storage] > 1)
        staged.carried.insert(storage);
  }

  const SitePlan &plan;
  const Piece &piece;
  Shape shape;
  std::size_t axes;
  const std::set<analysis::Array> &changing;
  std::size_t threadLoops = 0;
  Body body;
  ExprSet folded;
  Liveness liveness;
};

/// A square tile allows one axis whose bounds depend on the other, as in a triangle.
bool hasAxesFor(const Piece &piece, const Staging &staging) {
  const std::size_t layers = staging.shape == Shape::Rows ? 0 : 1;
  if (piece.axes.size() < staging.axes() || piece.axes.size() > staging.axes() + layers ||
      std::ranges::any_of(piece.axes, [](const Stmt *axis) { return axis->step != 1; }))
    return false;
  if (piece.isPlain())
    return true;
  const auto followsOuter = [&](Expr bound) {
    return cannotFault(bound) &&
           !piece.accesses.varies(substitute(
               bound, {{piece.threads[0]->target, zero(piece.threads[0]->target->type)}}));
  };
  return staging.shape == Shape::Square && piece.axes.size() == 2 && !piece.solved &&
         piece.results.empty() && piece.atomics.empty() &&
         piece.accesses.isRectangular(*piece.threads[0]) && followsOuter(piece.threads[1]->value) &&
         followsOuter(piece.threads[1]->limit);
}

std::optional<Staging> stageAs(Shape shape, Pieces pieces, const SitePlan &plan) {
  std::set<analysis::Array> changing;
  for (const Piece *piece : pieces)
    for (const auto &[array, strides] : piece->accesses.strides)
      changing.insert(array);
  Staging staging{shape};
  bool sweeps = false;
  for (const Piece *piece : pieces) {
    if (piece->needsRank() || !hasAxesFor(*piece, staging))
      return std::nullopt;
    std::optional<StagedPiece> staged = Stager(plan, *piece, staging, changing).run();
    if (!staged)
      return std::nullopt;
    sweeps = sweeps || staged->stages.size() > 1;
    staging.pieces.push_back(std::move(*staged));
  }
  return sweeps ? std::optional(std::move(staging)) : std::nullopt;
}

std::optional<Staging> stagingOf(Pieces pieces, const SitePlan &plan, const Options &options) {
  if (std::ranges::all_of(pieces, [](const Piece *piece) {
        return piece->accesses.loops.size() == piece->threads.size();
      }))
    return std::nullopt;
  for (const Shape shape : {Shape::Square, Shape::Line, Shape::Rows})
    if (!options.disabled.contains(shape == Shape::Rows ? "staged-rows" : "product-tiles"))
      if (std::optional<Staging> staging = stageAs(shape, pieces, plan))
        return staging;
  return std::nullopt;
}

/// Boxes and their pieces are in source order, so a phase can be cut before any piece. Returns what
/// comes before that one.
Phase cutBefore(Phase &phase, std::size_t group, std::size_t piece) {
  Phase head = phase;
  head.groups.resize(group + 1);
  head.groups.back().pieces.resize(piece);
  std::vector<const Piece *> &pieces = phase.groups[group].pieces;
  pieces.erase(pieces.begin(), pieces.begin() + static_cast<std::ptrdiff_t>(piece));
  const std::size_t gone = group + (pieces.empty() ? 1 : 0);
  phase.groups.erase(phase.groups.begin(),
                     phase.groups.begin() + static_cast<std::ptrdiff_t>(gone));
  for (Group &later : phase.groups)
    later.follows >>= gone;
  if (piece == 0)
    head.groups.pop_back();
  return head;
}

/// Moves the first box that can be staged to a phase of its own, after one for what precedes it.
/// A piece leaves its box if the others there are in its way.
bool stageFirst(Phase &phase, SitePlan &plan, const Options &options) {
  for (std::size_t group = 0; group < phase.groups.size(); ++group) {
    const Pieces pieces = phase.groups[group].pieces;
    std::optional<Staging> staging = stagingOf(pieces, plan, options);
    std::size_t first = 0;
    for (std::size_t at = 0; !staging && pieces.size() > 1 && at < pieces.size(); ++at)
      staging = stagingOf(pieces.subspan(first = at, 1), plan, options);
    if (!staging)
      continue;
    if (Phase head = cutBefore(phase, group, first); !head.groups.empty())
      plan.phases.push_back(std::move(head));
    plan.phases.push_back(cutBefore(phase, 0, staging->pieces.size()));
    plan.phases.back().staging = std::move(staging);
    return true;
  }
  return false;
}

} // namespace

void planStaging(SitePlan &plan, const Options &options) {
  for (Phase &phase : std::exchange(plan.phases, {})) {
    while (stageFirst(phase, plan, options))
      continue;
    if (!phase.groups.empty())
      plan.phases.push_back(std::move(phase));
  }
}

bool liesInDepth(const Operand &operand, Expr axis, Expr sweep) {
  return std::ranges::any_of(operand.accesses, [&](const Access *access) {
    return dependsOn(*access, sweep) && strideAlong(*access, sweep) < LineBytes &&
           strideAlong(*access, axis) >= LineBytes;
  });
}

std::string describe(const Staging &staging) {
  std::vector<std::string> operands;
  for (const StagedPiece &piece : staging.pieces)
    for (const Stage &stage : piece.stages)
      if (stage.sweep)
        for (const Operand &operand : stage.sweep->split.operands)
          operands.push_back(ir::describe(operand.value));
  const char *tiles = staging.shape == Shape::Square ? "square tiles" : "line tiles";
  return fmt::format("{} of {}", staging.shape == Shape::Rows ? "staged rows" : tiles,
                     fmt::join(operands, ", "));
}

} // namespace looplift::plan
