// Keeps what a thread stores in variables until the end of a run of assignments.
//   a(i, 0) *= p; a(i, 1) -= c * a(i, 0);      t = a(i, 0) * p; s = a(i, 1) - c * t; a(i, 0) = t;
//   ...
// nvcc moves no load above a store, so each would wait for memory by itself. Now they wait
// together.
#include "analysis/Overlap.h"
#include "transform/Pass.h"
#include "transform/Rewriting.h"

#include <llvm/ADT/STLExtras.h>

namespace looplift::gpu {
namespace {

using namespace ir;
using analysis::CellPlace;
using transform::Context;
using transform::Outcome;

/// Fewer loads behind a store are not worth the longer code.
constexpr int FewestWaits = 4;
/// For one block on a processor.
constexpr std::size_t MostHeld = 64;

bool isStraight(const Stmt &stmt) {
  return stmt.kind == Stmt::Kind::Assign || stmt.kind == Stmt::Kind::Declare;
}

std::vector<Expr> loadsOf(const Stmt &stmt) {
  std::vector<Expr> loads;
  for (const Expr operand : operandsOf(stmt))
    explore(operand, [&](Expr part) {
      if (part->op == Op::Load)
        loads.push_back(part);
      return true;
    });
  return loads;
}

/// The most loads of written arrays that follow a store within one run.
int waitsIn(const Body &list, const std::set<Array> &written) {
  int most = 0;
  int waits = 0;
  bool hasStored = false;
  for (const Stmt &stmt : list) {
    hasStored = hasStored && isStraight(stmt);
    waits = hasStored ? waits : 0;
    for (const Expr load : hasStored ? loadsOf(stmt) : std::vector<Expr>())
      waits += written.contains(arrayOf(load)) ? 1 : 0;
    most = std::max(most, waits);
    hasStored = hasStored || (isStraight(stmt) && isStore(stmt));
  }
  return most;
}

class Holder {
public:
  Holder(const std::set<Array> &arrays, std::size_t capacity)
      : arrays(arrays), capacity(capacity) {}

  Body run(Body list) && {
    for (Stmt &stmt : list)
      add(std::move(stmt));
    storeAll();
    return std::move(result);
  }

private:
  struct Held {
    Expr cell;
    CellPlace place;
    Expr value;
    Location where;
  };

  void add(Stmt stmt) {
    if (!isStraight(stmt) || held.size() == capacity || conflicts(stmt))
      storeAll();
    if (!isStraight(stmt)) {
      result.push_back(std::move(stmt));
      return;
    }
    const Expr target = stmt.target;
    const bool isHeld = isStore(stmt) && arrays.contains(arrayOf(target)) && !hasLoad(target[0]);
    Body one{std::move(stmt)};
    transform::replaceLoads(one, [&](Expr load) { return valueOf(load); });
    if (isHeld && isStore(one[0])) {
      one[0].target = variable(arrayOf(target).name(), target->type);
      held.push_back({target, CellPlace(target), one[0].target, one[0].where});
    }
    append(result, std::move(one));
  }

  /// Whether it may touch a held cell under another name, or changes the subscripts of one.
  [[nodiscard]] bool conflicts(const Stmt &stmt) const {
    std::vector<Expr> cells = loadsOf(stmt);
    if (isStore(stmt))
      cells.push_back(stmt.target);
    for (const Expr cell : cells) {
      const CellPlace place(cell);
      for (const Held &one : held)
        if (arrayOf(one.cell) == arrayOf(cell) && one.place != place &&
            !one.place.liesApartFrom(place))
          return true;
    }
    const Expr changed = storageSetBy(stmt);
    return changed &&
           llvm::any_of(held, [&](const Held &one) { return mentions(one.cell, changed); });
  }

  [[nodiscard]] Expr valueOf(Expr cell) const {
    const CellPlace place(cell);
    const auto found = llvm::find_if(held, [&](const Held &one) {
      return arrayOf(one.cell) == arrayOf(cell) && one.place == place;
    });
    return found == held.end() ? Expr() : found->value;
  }

  void storeAll() {
    for (const Held &one : std::exchange(held, {}))
      result.push_back(assign(one.cell, one.value, one.where));
  }

  /// Those whose stores may wait.
  const std::set<Array> &arrays;
  std::size_t capacity;
  std::vector<Held> held;
  Body result;
};

} // namespace

Outcome delayStores(SiteIR site, Context & /*context*/) {
  for (Launch &launch : site.launches)
    for (Box &box : launch.boxes) {
      // One thread's code may become an epilogue, whose arrays can overlap.
      if (!launch.variants.empty() || box.axes.empty())
        continue;
      std::set<Array> written;
      for (const Section &section : box.code)
        forEachStmt(section.body, [&](const Stmt &stmt) {
          if (isStore(stmt) && site.arrays.at(arrayOf(stmt.target)).coincides == 0)
            written.insert(arrayOf(stmt.target));
        });
      for (Section &section : box.code)
        forEachBody(section.body, [&](Body &list) {
          if (waitsIn(list, written) >= FewestWaits)
            list = Holder(written, MostHeld / launch.residentBlocks).run(std::move(list));
        });
    }
  return site;
}

} // namespace looplift::gpu
