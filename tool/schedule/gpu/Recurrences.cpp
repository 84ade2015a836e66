// Carries the cells of a recurrence in variables, and loads and stores them a few at a time.
//   for i in [1, n) x(i) -= c(i) * x(i - 1);
//   for each four { take the four that were fetched; fetch the next four; compute; store four }
// A line solver has too few threads to hide the wait for memory in each iteration. Now each cell is
// loaded and stored once, and the wait passes while the batch before it computes. Along a row, a
// load just behind a store to the same 32 bytes would wait several times as long.
#include "analysis/Overlap.h"
#include "analysis/Work.h"
#include "normalize/Normalize.h"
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
constexpr std::size_t MostVariables = 100;
/// In iterations.
constexpr int LongestBatch = 4;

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

  [[nodiscard]] bool writes() const {
    return llvm::any_of(uses, [](auto &use) { return use.second.isWritten; });
  }
  [[nodiscard]] bool recurs() const { return uses.size() > 1 && writes(); }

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
  [[nodiscard]] std::size_t variables(int batch) const {
    std::size_t count = 0;
    for (const Stream &stream : streams)
      count += stream.uses.size() + (2 * static_cast<std::size_t>(batch)) - 1;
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
  Carrier(const SiteIR &site, const Stmt &loop, const ExprSet &parameters)
      : site(site), loop(loop), parameters(parameters), changing(effectsOf(loop.body).assigned) {}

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
    slots.resize(batchLength());
    for (const auto &[array, walk] : walks) {
      if (std::ranges::any_of(walk.streams, &Stream::writes))
        premises.require(moves(walk), Check::Risk::SharedCells);
      for (const Stream &stream : walk.streams)
        carry(stream);
    }
    return assemble();
  }

private:
  /// What is done for one iteration of a batch.
  struct Slot {
    /// In front of the loop.
    Body firstFetches;
    Body fetches;
    /// Round the iteration's work.
    Body takes;
    Body leaves;
    Body stores;
  };

  [[nodiscard]] Expr later(Expr counter, std::int64_t iterations) const {
    return binary(Op::Add, counter, integer(loop.target->type, iterations * loop.step));
  }

  [[nodiscard]] Expr at(Expr counter, Expr cell) const {
    return substitute(cell, {{loop.target, counter}});
  }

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
    std::vector<Polynomial> step = CellPlace(at(later(loop.target, 1), cell)).indices;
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
      return site.arrays.at(entry.first).coincides != 0 || !walk.isRegular || !moves(walk) ||
             !walk.keepsApart() || !std::ranges::all_of(walk.streams, &Stream::isContiguous);
    });
    std::size_t variables = 0;
    for (const auto &[array, walk] : walks)
      variables += walk.recurs() ? walk.variables(1) : 0;
    if (variables == 0 || variables > MostVariables)
      return false;
    std::erase_if(walks, [&](const auto &entry) {
      const std::size_t more = entry.second.recurs() ? 0 : entry.second.variables(1);
      const bool fits = variables + more <= MostVariables;
      variables += fits ? more : 0;
      return !fits;
    });
    return true;
  }

  [[nodiscard]] int batchLength() const {
    for (int batch = LongestBatch; batch > 1; --batch) {
      std::size_t variables = 0;
      for (const auto &[array, walk] : walks)
        variables += walk.variables(batch);
      if (variables <= MostVariables)
        return batch;
    }
    return 1;
  }

  void carry(const Stream &stream) {
    const Stream::Use &leading = stream.uses.rbegin()->second;
    const Stream::Use *stored = nullptr;
    const Stream::Use *previous = nullptr;
    for (const auto &[distance, use] : stream.uses) {
      if (use.isRead && &use != &leading)
        before.push_back(assign(use.value, at(loop.value, use.cell), loop.where));
      // A cell is stored by the last iteration that writes it.
      if (use.isWritten && stored)
        after.push_back(assign(at(lastCounter(loop), use.cell), previous->value, loop.where));
      else if (use.isWritten)
        stored = &use;
      if (previous)
        shifts.push_back(assign(previous->value, use.value, loop.where));
      previous = &use;
    }
    for (std::int64_t place = 0; place < std::ssize(slots); ++place)
      buffer(leading, stored, place);
  }

  /// One variable takes an iteration's leading cell, and then the value that it has to store.
  void buffer(const Stream::Use &leading, const Stream::Use *stored, std::int64_t place) {
    Slot &slot = slots[place];
    const Type type = leading.value->type;
    const Expr held = variable(leading.value->name + "_held", type);
    if (leading.isRead) {
      const Expr next = variable(leading.value->name + "_next", type);
      if (place > 0)
        before.push_back(assign(next, zero(type), loop.where));
      slot.firstFetches.push_back(
          assign(next, at(later(loop.value, place), leading.cell), loop.where));
      arrivals.push_back(assign(held, next, loop.where));
      slot.fetches.push_back(assign(
          next, at(later(loop.target, std::ssize(slots) + place), leading.cell), loop.where));
      slot.takes.push_back(assign(leading.value, held, loop.where));
    } else {
      arrivals.push_back(assign(held, zero(type), loop.where));
    }
    if (stored) {
      slot.leaves.push_back(assign(held, stored->value, loop.where));
      slot.stores.push_back(assign(at(later(loop.target, place), stored->cell), held, loop.where));
    }
  }

  /// Counts iterations in 64 bits, since the counter of a batch after the last may overflow.
  Stmt assemble() {
    Stmt inVariables = loop;
    transform::replaceLoads(inVariables.body, [&](Expr cell) {
      const auto walk = walks.find(arrayOf(cell));
      return walk == walks.end() ? Expr() : walk->second.useOf(cell, true).value;
    });
    const Expr trips = variable("trips", Type::I64);
    const Expr done = variable("done", Type::I64);
    const auto addIf = [&](Body &list, Expr count, std::int64_t iteration, Body part) {
      const Expr isThere = binary(Op::Less, binary(Op::Add, count, constant(iteration)), trips);
      if (iteration > 0 && !part.empty())
        part = {branch(isThere, std::move(part), {}, loop.where)};
      append(list, std::move(part));
    };
    before.push_back(assign(trips, tripBound(loop), loop.where));
    const Polynomial counter = polynomialOf(loop.value) + (Polynomial::atom(done) * loop.step);
    Body batch{assign(loop.target, convert(loop.target->type, counter.toExpr()), loop.where)};
    append(batch, std::move(arrivals));
    Body work;
    Body stores;
    for (std::int64_t place = 0; place < std::ssize(slots); ++place) {
      Slot &slot = slots[place];
      addIf(before, constant(0), place, std::move(slot.firstFetches));
      addIf(batch, done, std::ssize(slots) + place, std::move(slot.fetches));
      Body iteration = std::move(slot.takes);
      append(iteration, normalize::iterationAt(inVariables, later(loop.target, place)));
      append(iteration, std::move(slot.leaves));
      append(iteration, Body(shifts));
      addIf(work, done, place, std::move(iteration));
      addIf(stores, done, place, std::move(slot.stores));
    }
    append(batch, std::move(work));
    append(batch, std::move(stores));
    before.push_back(counted(done, constant(0), trips, std::move(batch), loop.where));
    before.back().step = std::ssize(slots);
    append(before, std::move(after));
    return branch(withinLimit(loop, loop.value), std::move(before), {}, loop.where);
  }

  const SiteIR &site;
  const Stmt &loop;
  const ExprSet &parameters;
  ExprSet changing;
  std::map<Array, Walk> walks;
  /// Round the loop.
  Body before;
  Body after;
  /// At the start of each batch.
  Body arrivals;
  /// At the end of each iteration.
  Body shifts;
  std::vector<Slot> slots;
};

} // namespace

Outcome carryRecurrences(SiteIR site, Context & /*context*/) {
  Premises premises;
  for (Launch &launch : site.launches)
    for (Box &box : launch.boxes) {
      if (!launch.variants.empty() || box.axes.empty())
        continue;
      for (auto [section, nest] : llvm::zip(box.code, box.nests)) {
        const ExprSet parameters = parametersOf(nest->body);
        section.body = expanded(section.body, [&](const Stmt &, Stmt stmt) {
          std::optional<Stmt> carried = stmt.kind == Stmt::Kind::For
                                            ? Carrier(site, stmt, parameters).run(premises)
                                            : std::nullopt;
          launch.residentBlocks = carried ? 1 : launch.residentBlocks;
          return Body{carried ? std::move(*carried) : std::move(stmt)};
        });
      }
    }
  return Proved(std::move(site), std::move(premises));
}

} // namespace looplift::gpu
