// Fuses the loops over one box that follow each other in a serial loop, so that all can be waves.
//   for (k...) {
//     for (j...) for (i...) w[j][i] = f(u[k][j][i]);
//     for (j...) for (i...) u[k][j][i] += w[j][i] * (u[k - 1][j][i] + u[k][j - 1][i]);
//   }
// becomes one nest over k, j and i. Its waves are diagonal planes, where the source had only the
// diagonals of one plane at a time. Loops that store to `fine[2*k][i]` and to `fine[2*k + 1][i]`
// are joined too, since each would otherwise get a launch of its own.
#include "transform/Pass.h"
#include "transform/Rewriting.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace looplift::transform {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

/// Its least and its greatest counter.
std::pair<Polynomial, Polynomial> rangeOf(const Stmt &loop) {
  const Polynomial first = polynomialOf(loop.value);
  const Polynomial last = polynomialOf(loop.limit) - loop.step;
  return loop.step > 0 ? std::pair(first, last) : std::pair(last, first);
}

class Joiner {
public:
  Joiner(const NestPtr &nest, Context &context)
      : nest(nest), context(context), outer(bandOf(nest->body)) {}

  std::optional<Nest> run(bool forWaves) {
    if (outer.empty() || !resultsOf(*nest).empty() || !findBands() || !matchBands())
      return std::nullopt;
    // Parts that can run one after the other do better with threads of their own than in waves.
    std::set<const Stmt *> first;
    forEachStmt(*bands[0][0], [&](const Stmt &stmt) { first.insert(&stmt); });
    if (forWaves && llvm::all_of(outer, [&](const Stmt *loop) {
          return context.analyses.dependences(nest).canSplit(*loop, first);
        }))
      return std::nullopt;
    const Loops &model = bands.back();
    std::vector<int> directions;
    for (const Stmt *loop : model)
      directions.push_back(static_cast<int>(loop->step));
    if (!context.analyses.dependences(nest).canJoin(outer, bands, directions))
      return std::nullopt;

    Body all;
    for (const Loops &band : bands) {
      ExprMap counters;
      for (const auto [own, kept] : llvm::zip(band, model))
        counters[own->target] = kept->target;
      Body part = band.back()->body;
      substitute(part, counters);
      append(all, std::move(part));
    }
    for (const Stmt *loop : llvm::reverse(model)) {
      Stmt copy = *loop;
      copy.body = std::move(all);
      all = {std::move(copy)};
    }
    append(front, std::move(all));
    return rewritten(*nest, [&](const Stmt &original, Stmt &stmt) {
      if (&original == outer.back())
        stmt.body = front;
    });
  }

  /// Of the joined band, with the loops round it.
  [[nodiscard]] std::size_t depth() const { return outer.size() + bands[0].size(); }

  [[nodiscard]] Loops allLoops() const {
    Loops all = outer;
    for (const Loops &band : bands)
      llvm::append_range(all, band);
    return all;
  }

private:
  /// No scalar may pass from one part to another, but for those that stand in front of them all.
  bool findBands() {
    const Body &list = outer.back()->body;
    ExprSet used;
    ExprSet ofLoops;
    for (const Stmt &stmt : list) {
      const Effects effects = effectsOf(stmt);
      const auto isIn = [](const ExprSet &set) {
        return [&set](Expr storage) { return set.contains(storage); };
      };
      if (!effects.left.empty() || !effects.reduced.empty() ||
          std::ranges::any_of(effects.read, isIn(ofLoops)) ||
          std::ranges::any_of(effects.assigned, isIn(used)))
        return false;
      if (stmt.kind == Kind::For) {
        bands.push_back({&stmt});
        llvm::append_range(bands.back(), bandOf(stmt.body));
        ofLoops.insert(effects.assigned.begin(), effects.assigned.end());
        used.insert(effects.assigned.begin(), effects.assigned.end());
        used.insert(effects.read.begin(), effects.read.end());
        continue;
      }
      if (hasLoop(stmt) || isStore(stmt) || !stmt.body.empty() || !stmt.otherwise.empty() ||
          std::ranges::any_of(operandsOf(stmt), hasLoad))
        return false;
      front.push_back(stmt);
    }
    return bands.size() > 1;
  }

  /// Cuts the bands to the depth at which they all go over one box.
  bool matchBands() {
    const analysis::Accesses &accesses = context.analyses.accesses(nest);
    std::size_t depth = 0;
    const auto matches = [&](const Loops &band) {
      const Loops &model = bands.back();
      return depth < band.size() && depth < model.size() && accesses.isRectangular(*band[depth]) &&
             std::abs(band[depth]->step) == 1 &&
             band[depth]->target->type == model[depth]->target->type &&
             rangeOf(*band[depth]) == rangeOf(*model[depth]);
    };
    while (outer.size() + depth < context.target.axes && std::ranges::all_of(bands, matches))
      ++depth;
    for (Loops &band : bands)
      band.resize(depth);
    return depth > 0;
  }

  const NestPtr &nest;
  Context &context;
  Loops outer;
  std::vector<Loops> bands;
  /// Declarations, Requires and scalars.
  Body front;
};

bool storesWithStrides(const analysis::Accesses &accesses) {
  return llvm::any_of(accesses.all, [&](const analysis::Access &access) {
    // The last subscript counts bytes.
    return access.writes &&
           llvm::any_of(llvm::drop_end(access.subscripts), [&](const Polynomial &subscript) {
             const Expr counter = accesses.soleCounter(subscript);
             return counter && std::abs(subscript.coefficient({counter})) > 1;
           });
  });
}

} // namespace

Outcome joinLoops(SiteIR site, Context &context) {
  return forEachNest(site, [&](const NestPtr &nest) -> NestOutcome {
    const bool forWaves = std::holds_alternative<Refusal>(context.analyses.mapping(nest, site));
    if (!forWaves && !storesWithStrides(context.analyses.accesses(nest)))
      return unchanged(nest);
    Joiner joiner(nest, context);
    std::optional<Nest> made = joiner.run(forWaves);
    if (!made)
      return unchanged(nest);
    // A scalar that a loop carries would meet the iterations in another order.
    const NestPtr joined = share(std::move(*made));
    const auto *mapping = std::get_if<analysis::Mapping>(&context.analyses.mapping(joined, site));
    if (!mapping || (mapping->solved != nullptr) != forWaves ||
        mapping->allLoops().size() < joiner.depth())
      return unchanged(nest);
    OrRefusal<Premises> proved =
        premisesOfReordering(nest, joiner.allLoops(), boolean(true), site, context);
    auto *premises = std::get_if<Premises>(&proved);
    return premises ? Proved(Nests{joined}, std::move(*premises)) : unchanged(nest);
  });
}

} // namespace looplift::transform
