// Carries the cells of a recurrence in variables, and loads each iteration's a step ahead.
//   for i in [1, n) x(i) -= c(i) * x(i - 1);
//   for i in [1, n) { x1 = next; if (i + 1 < n) next = x(i + 1); x1 -= c1 * x0; x(i) = x1; x0 = x1;
//   }
// A line solver has too few threads to hide the wait for memory in each iteration. Now each cell is
// loaded and stored once, and the wait passes while the iteration before it computes.
#include "analysis/Overlap.h"
#include "analysis/Work.h"
#include "transform/Pass.h"
#include "transform/Rewriting.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace looplift::gpu {
namespace {

using namespace ir;
using analysis::CellPlace;
using transform::Context;
using transform::Outcome;

/// In iterations, between the first use of a cell and another.
constexpr int MostDistance = 4;
constexpr std::size_t MostVariables = 80;

/// The cells of an iteration that later iterations reach under other subscripts.
struct Stream {
  struct Use {
    Expr cell;
    Expr value;
    /// The iteration reads it before it writes it.
    bool isRead;
    bool isWritten = false;
  };

  CellPlace origin;
  /// By their steps from the origin. What is one iteration's use `d` is the next one's `d - 1`.
  std::map<int, Use> uses;

  [[nodiscard]] bool recurs() const {
    return uses.size() > 1 && llvm::any_of(uses, [](auto &use) { return use.second.isWritten; });
  }

  /// Neither its uses nor its writes leave a gap.
  [[nodiscard]] bool isContiguous() const {
    int stretches = 0;
    for (const auto &[at, use] : uses) {
      const auto next = uses.find(at + 1);
      if (next == uses.end() && at != uses.rbegin()->first)
        return false;
      stretches += use.isWritten && (next == uses.end() || !next->second.isWritten) ? 1 : 0;
    }
    return stretches <= 1;
  }
};

/// How one loop goes through one array.
struct Walk {
  /// What an iteration adds to each index.
  std::vector<Polynomial> step;
  std::vector<Stream> streams;
  /// Its cells are all accounted for, and every iteration touches each.
  bool isRegular = true;

  [[nodiscard]] bool recurs() const { return std::ranges::any_of(streams, &Stream::recurs); }
  [[nodiscard]] std::size_t variables() const {
    std::size_t count = 0;
    for (const Stream &stream : streams)
      count += stream.uses.size() + 1;
    return count;
  }

  Stream::Use &useOf(Expr cell, bool isRead) {
    const CellPlace place(cell);
    const auto newUse = [&] {
      return Stream::Use{cell, variable(arrayOf(cell).name(), cell->type), isRead};
    };
    for (Stream &stream : streams)
      for (int at = -MostDistance; at <= MostDistance; ++at)
        if (stream.origin.moved(step, at) == place)
          return stream.uses.contains(at) ? stream.uses.at(at) : stream.uses[at] = newUse();
    streams.push_back({place, {{0, newUse()}}});
    return streams.back().uses.at(0);
  }

  /// Whether no stream ever meets another, given that the step is not zero.
  [[nodiscard]] bool keepsApart() const {
    const Polynomial anyTimes = Polynomial::atom(variable("", Type::I64));
    for (const Stream &stream : streams) {
      if (step.back().content() % sizeOf(stream.origin.type) != 0)
        return false;
      for (const Stream &other : std::span(&streams.front(), &stream))
        if (!stream.origin.liesApartFrom(other.origin.moved(step, anyTimes)))
          return false;
    }
    return true;
  }
};

class Carrier {
public:
  /// `parameters` are the values that the host knows.
  Carrier(const Stmt &loop, const ExprSet &parameters)
      : loop(loop), parameters(parameters), changing(effectsOf(loop.body).assigned),
        next(binary(Op::Add, loop.target, integer(loop.target->type, loop.step))) {}

  /// None if it has no recurrence, or one that cannot be carried.
  std::optional<Stmt> run(Premises &premises) {
    if (!isPlain())
      return std::nullopt;
    for (const Stmt &stmt : loop.body) {
      for (const Expr operand : operandsOf(stmt))
        addLoads(operand, true);
      if (isStore(stmt))
        add(stmt.target, false, true).isWritten = true;
    }
    if (!choose())
      return std::nullopt;
    for (const auto &[array, walk] : walks) {
      premises.require(moves(walk), Check::Risk::SharedCells);
      for (const Stream &stream : walk.streams)
        carry(stream);
    }
    return assemble();
  }

private:
  [[nodiscard]] bool isPlain() const {
    return llvm::none_of(
               operandsOf(loop),
               [&](Expr bound) { return hasLoad(bound) || mentionsAny(bound, changing); }) &&
           llvm::all_of(loop.body, [](const Stmt &stmt) {
             return stmt.kind == Stmt::Kind::Assign || stmt.kind == Stmt::Kind::Declare;
           });
  }

  void addLoads(Expr root, bool isCertain) {
    explore(root, [&](Expr part) {
      if (part->op == Op::Load)
        add(part, true, isCertain);
      // What a cell's provenance holds is not evaluated.
      if (part->op != Op::Select && part->op != Op::And && part->op != Op::Or &&
          part->op != Op::Cell)
        return true;
      for (const Expr operand : part->operands)
        addLoads(operand, isCertain && part->op != Op::Cell && operand == part[0]);
      return false;
    });
  }

  Stream::Use &add(Expr cell, bool isRead, bool isCertain) {
    const CellPlace place(cell);
    std::vector<Polynomial> step = CellPlace(substitute(cell, {{loop.target, next}})).indices;
    for (auto [after, before] : llvm::zip(step, place.indices))
      after = after - before;
    Walk &walk = walks.try_emplace(arrayOf(cell), step).first->second;
    walk.isRegular = walk.isRegular && isCertain && walk.step == step && !hasLoad(cell[0]) &&
                     !mentionsAny(cell, changing);
    return walk.useOf(cell, isRead);
  }

  /// What must hold for the walk to move. Null if the host cannot tell.
  [[nodiscard]] Expr moves(const Walk &walk) const {
    Expr any = boolean(false);
    for (const Polynomial &step : walk.step)
      any = binary(Op::Or, any, binary(Op::NotEqual, step.toExpr(), constant(0)));
    ExprSet used;
    addStorage(any, used);
    return any != boolean(false) && std::ranges::includes(parameters, used) &&
                   analysis::takesAnyValues(any)
               ? any
               : Expr();
  }

  /// Leaves the walks that are carried: all with a recurrence, and others while there is room.
  bool choose() {
    std::erase_if(walks, [&](const auto &entry) {
      const Walk &walk = entry.second;
      return !walk.isRegular || !moves(walk) || !walk.keepsApart() ||
             !std::ranges::all_of(walk.streams, &Stream::isContiguous);
    });
    std::size_t variables = 0;
    for (const auto &[array, walk] : walks)
      variables += walk.recurs() ? walk.variables() : 0;
    if (variables == 0 || variables > MostVariables)
      return false;
    std::erase_if(walks, [&](const auto &entry) {
      const std::size_t more = entry.second.recurs() ? 0 : entry.second.variables();
      const bool fits = variables + more <= MostVariables;
      variables += fits ? more : 0;
      return !fits;
    });
    return true;
  }

  void carry(const Stream &stream) {
    const auto at = [&](Expr counter, Expr cell) {
      return substitute(cell, {{loop.target, counter}});
    };
    const Stream::Use *previous = nullptr;
    for (const auto &[distance, use] : stream.uses) {
      const bool leads = distance == stream.uses.rbegin()->first;
      const Expr loaded = leads ? variable(use.value->name + "_next", use.value->type) : use.value;
      if (use.isRead)
        before.push_back(assign(loaded, at(loop.value, use.cell), loop.where));
      if (use.isRead && leads) {
        arrivals.push_back(assign(use.value, loaded, loop.where));
        fetches.push_back(assign(loaded, at(next, use.cell), loop.where));
      }
      // A cell is stored by the last iteration that writes it.
      if (use.isWritten && previous && previous->isWritten)
        after.push_back(assign(at(lastCounter(loop), use.cell), previous->value, loop.where));
      else if (use.isWritten)
        stores.push_back(assign(use.cell, use.value, loop.where));
      if (previous)
        shifts.push_back(assign(previous->value, use.value, loop.where));
      previous = &use;
    }
  }

  Stmt assemble() {
    Body work = loop.body;
    transform::replaceLoads(work, [&](Expr cell) {
      const auto walk = walks.find(arrayOf(cell));
      return walk == walks.end() ? Expr() : walk->second.useOf(cell, true).value;
    });
    Stmt carried = loop;
    carried.body = std::move(arrivals);
    if (!fetches.empty())
      carried.body.push_back(branch(withinLimit(loop, next), std::move(fetches), {}, loop.where));
    for (Body *part : {&work, &stores, &shifts})
      append(carried.body, std::move(*part));
    before.push_back(std::move(carried));
    append(before, std::move(after));
    return branch(withinLimit(loop, loop.value), std::move(before), {}, loop.where);
  }

  const Stmt &loop;
  const ExprSet &parameters;
  ExprSet changing;
  /// The next iteration's counter.
  Expr next;
  std::map<Array, Walk> walks;
  /// Round the loop ...
  Body before;
  Body after;
  /// ... and in it, in order.
  Body arrivals;
  Body fetches;
  Body stores;
  Body shifts;
};

} // namespace

Outcome carryRecurrences(SiteIR site, Context & /*context*/) {
  Premises premises;
  for (Launch &launch : site.launches)
    for (Box &box : launch.boxes) {
      if (!launch.variants.empty() || box.axes.empty() || site.hasCoincidence())
        continue;
      for (auto [section, nest] : llvm::zip(box.code, box.nests)) {
        const ExprSet parameters = parametersOf(nest->body);
        section.body = expanded(section.body, [&](const Stmt &, Stmt stmt) {
          std::optional<Stmt> carried =
              stmt.kind == Stmt::Kind::For ? Carrier(stmt, parameters).run(premises) : std::nullopt;
          launch.residentBlocks = carried ? 1 : launch.residentBlocks;
          return Body{carried ? std::move(*carried) : std::move(stmt)};
        });
      }
    }
  return Proved(std::move(site), std::move(premises));
}

} // namespace looplift::gpu
