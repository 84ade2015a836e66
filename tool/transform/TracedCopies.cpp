// Gives each iteration its own copy of work arrays whose subscripts are too hard for isl.
//   for (line...) {
//     for (i...) a[i] = x[line][i];
//     for (l...) for (r...) for (k...) b[(2 * r << l) + k] = a[(r << l) + k] + ...;
//   }
// Where neither data nor the line decides which cells are touched, one iteration stands for all.
// The launch runs its subscripts, and checks that each cell is written before it is read. The last
// iteration also writes the program's arrays, if anything reads them afterwards.
#include "analysis/Inspector.h"
#include "analysis/Scalars.h"
#include "transform/Copies.h"
#include "transform/Pass.h"
#include "transform/Rewriting.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <utility>

namespace looplift::transform {
namespace {

using namespace ir;
using analysis::Access;
using analysis::Accesses;
using analysis::Mapping;

bool isAffine(const Polynomial &subscript, const Accesses &accesses) {
  return llvm::all_of(accesses.varyingPart(subscript).terms(), [&](const auto &term) {
    const auto varies = [&](Expr atom) { return accesses.varies(atom); };
    const auto isCounter = [&](Expr atom) { return accesses.isCounter(atom); };
    return llvm::count_if(term.first, varies) == 1 && llvm::any_of(term.first, isCounter);
  });
}

/// The flat arrays whose first use is a store, and whose subscripts do not show the counters.
std::set<Array> findWorkArrays(const Accesses &accesses, const ExprSet &counters) {
  std::set<Array> found;
  for (const Array &array : accesses.written) {
    const std::vector<const Access *> all = accesses.to(array);
    const auto suits = [&](const Access *access) {
      return access->load->type == all[0]->load->type && !access->reduces() &&
             access->byte.content() % access->width() == 0 &&
             !mentionsAny(access->byte.toExpr(), counters);
    };
    const auto isPlain = [&](const Access *access) { return isAffine(access->byte, accesses); };
    if (array.space == Space::Mirror && array.tables.empty() && all[0]->writes &&
        llvm::all_of(all, suits) && !llvm::all_of(all, isPlain))
      found.insert(array);
  }
  return found;
}

/// Every store must be exact, so that all iterations write the same cells.
std::optional<Body> traceOf(const Nest &nest, const Loops &band, const ExprSet &counters,
                            const std::set<Array> &arrays) {
  Nest iteration{nest.guard, band.back()->body};
  for (const Stmt *loop : band)
    iteration.guard = binary(Op::And, iteration.guard, withinLimit(*loop, loop->value));
  const Accesses accesses(iteration.body);
  std::vector<analysis::Traced> traced;
  for (const Access &access : accesses.all)
    if (arrays.contains(access.array()))
      traced.push_back({&access, visitOf(access, access.array(), access.byte), access.writes});
  return planTrace(iteration, accesses, traced, counters);
}

Nest withCopies(const Nest &nest, const Loops &band, const std::set<Array> &arrays) {
  Nest result = nest;
  std::map<Array, Array> copies;
  for (const Array &array : arrays) {
    copies[array] = copiesOf(array, band);
    result.remarks.push_back(fmt::format("private '{}'", array.name()));
  }
  const auto copyOf = [&](Expr load) {
    const auto found = copies.find(arrayOf(load));
    return found == copies.end() ? Expr() : cellInCopy(load, found->second, band);
  };
  const Expr isLast = isLastIteration(band);
  replaceLoads(result.body, copyOf);
  std::map<Expr, Expr> originals;
  forEachStmt(nest.body, [&](const Stmt &stmt) {
    if (isStore(stmt) && arrays.contains(arrayOf(stmt.target)) &&
        !nest.isDeadAfter(arrayOf(stmt.target)))
      originals[copyOf(stmt.target)] = stmt.target;
  });
  forEachBody(result.body, [&](Body &list) {
    Body all;
    Body writeBacks;
    for (auto stmt = list.begin(); stmt != list.end(); ++stmt) {
      if (const auto original = isStore(*stmt) ? originals.find(stmt->target) : originals.end();
          original != originals.end())
        writeBacks.push_back(assign(original->second, stmt->target, stmt->where));
      all.push_back(*stmt);
      // Stores that follow each other stay together, so that they can become one.
      if (!writeBacks.empty() && (stmt + 1 == list.end() || !isStore(stmt[1])))
        all.push_back(branch(isLast, std::exchange(writeBacks, {}), {}, stmt->where));
    }
    list = std::move(all);
  });
  return result;
}

bool hasThreadsOverOutermost(const NestPtr &nest, const SiteIR &site, Context &context) {
  const auto *mapping = std::get_if<Mapping>(&context.analyses.mapping(nest, site));
  return mapping && !mapping->solved && llvm::is_contained(mapping->loops, nest->body.data());
}

NestOutcome copyIn(const NestPtr &nest, SiteIR &site, Context &context) {
  const Accesses &accesses = context.analyses.accesses(nest);
  Loops band = bandOf(nest->body);
  band.erase(llvm::find_if(band, [&](const Stmt *loop) { return !accesses.isRectangular(*loop); }),
             band.end());
  ExprSet counters;
  for (const Stmt *loop : band)
    counters.insert(loop->target);
  const std::set<Array> arrays =
      band.empty() ? std::set<Array>() : findWorkArrays(accesses, counters);
  // The trace starts with no value in any variable.
  if (arrays.empty() || hasThreadsOverOutermost(nest, site, context) ||
      llvm::any_of(band, [&](const Stmt *loop) {
        return analysis::Scalars(nest->body).obstacleIn(*loop).has_value();
      }))
    return unchanged(nest);
  std::optional<Body> trace = traceOf(*nest, band, counters, arrays);
  if (!trace)
    return unchanged(nest);
  const NestPtr changed = share(withCopies(*nest, band, arrays));
  if (!hasThreadsOverOutermost(changed, site, context))
    return unchanged(nest);
  const analysis::Filling filling{.isDoubtful = true};
  OrRefusal<Premises> proved = premisesOfCopying(nest, arrays, filling, site, context);
  auto *premises = std::get_if<Premises>(&proved);
  if (!premises)
    return unchanged(nest);
  premises->traces.push_back(std::move(*trace));
  markCopied(*nest, arrays, filling, site);
  return Proved(Nests{changed}, std::move(*premises));
}

} // namespace

Outcome copyTracedArrays(SiteIR site, Context &context) {
  return forEachNest(site, [&](const NestPtr &nest) { return copyIn(nest, site, context); });
}

} // namespace looplift::transform
