#include "transform/Copies.h"

#include "analysis/Footprints.h"
#include "transform/Rewriting.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace looplift::transform {
namespace {

using namespace ir;

/// Indices that leave no gap between iterations.
std::vector<Polynomial> rowsOf(const Loops &loops) {
  std::vector<Polynomial> rows;
  for (const Stmt *loop : loops) {
    const Polynomial counter = Polynomial::atom(loop->target);
    rows.push_back(std::abs(loop->step) == 1 ? counter : polynomialOf(iterationOf(*loop)));
  }
  return rows;
}

/// Writes that go through the same loops in the same way, and so can share them.
std::vector<std::vector<const analysis::Access *>> writesAlike(const analysis::Accesses &accesses,
                                                               const Array &array) {
  const auto pathOf = [&](const analysis::Access *write) {
    std::vector<Polynomial> path = write->subscripts;
    std::ranges::replace_if(
        path, [&](const Polynomial &subscript) { return !accesses.varies(subscript); }, 0);
    return path;
  };
  std::vector<std::vector<const analysis::Access *>> groups;
  for (const analysis::Access *access : analysis::firstAccesses(accesses, array)) {
    if (!access->writes)
      continue;
    const auto group = std::ranges::find_if(groups, [&](const auto &known) {
      return known[0]->context == access->context && pathOf(known[0]) == pathOf(access);
    });
    (group != groups.end() ? *group : groups.emplace_back()).push_back(access);
  }
  return groups;
}

/// Puts the stores into the part of their context that lies within the iteration, less the loops
/// that they do not need.
WriteBack inContext(Body stores, const analysis::Context &context, const Stmt &iteration) {
  WriteBack made{boolean(true), std::move(stores)};
  for (const Expr condition : llvm::reverse(context.conditions))
    made.body = {branch(condition, std::move(made.body), {}, iteration.where)};
  for (const Stmt *loop : llvm::reverse(context.loops)) {
    if (loop == &iteration)
      break;
    if (!effectsOf(made.body).read.contains(loop->target)) {
      made.guard = binary(Op::And, made.guard, withinLimit(*loop, loop->value));
      continue;
    }
    Stmt copy =
        counted(loop->target, loop->value, loop->limit, std::move(made.body), iteration.where);
    copy.step = loop->step;
    copy.endLine = iteration.endLine;
    made.body = {std::move(copy)};
  }
  renewCounters(made.body);
  return made;
}

} // namespace

Array copiesOf(const Array &array, const Loops &loops) {
  return {variable(array.name() + "_copies", Type::Pointer),
          std::vector<Table>(loops.size() + array.tables.size()), Space::Scratch};
}

Expr cellInCopy(Expr original, const Array &copies, const Loops &loops) {
  std::vector<Polynomial> subscripts = rowsOf(loops);
  for (Polynomial &subscript : subscriptsOf(original))
    subscripts.push_back(std::move(subscript));
  return load(original->type, cell({copies, copies.tables.size(), bufferOf(original).strides},
                                   subscripts, provenanceOf(original)));
}

Expr cellForScalar(Expr scalar, const Loops &loops) {
  const Array copies = copiesOf({scalar}, loops);
  std::vector<Polynomial> subscripts = rowsOf(loops);
  subscripts.emplace_back();
  return load(scalar->type, cell({copies, loops.size(), {1}}, subscripts, {scalar->name}));
}

Nest withCells(Nest nest, Expr local, const Array &array) {
  const Buffer buffer{array, 0, {sizeOf(local->type), 1}};
  const auto replaced = [&](const auto &self, Expr root) -> Expr {
    return rewrite(root, [&](Expr part) {
      return part->op == Op::Element && part[0] == local
                 ? load(part->type, cell(buffer, {polynomialOf(self(self, part[1])), 0}))
                 : Expr();
    });
  };
  changeEachStmt(nest.body, [&](Stmt &stmt) {
    for (Expr *part : {&stmt.target, &stmt.value, &stmt.limit})
      *part = *part ? replaced(replaced, *part) : Expr();
  });
  return nest;
}

OrRefusal<Premises> premisesOfCopying(const NestPtr &nest, const std::set<Array> &arrays,
                                      const analysis::Filling &filling, const SiteIR &site,
                                      Context &context) {
  analysis::Footprints footprints(*nest, context.analyses.accesses(nest), site);
  footprints.checkObligations();
  // The others are written back, and that covers all that the text reads or writes of them.
  for (const Array &array : arrays)
    if (nest->isDeadAfter(array))
      footprints.touch(array, false);
  OrRefusal<Premises> premises = std::move(footprints).finish();
  if (auto *found = std::get_if<Premises>(&premises))
    for (const Expr conjunct : conjunctsOf(filling.condition))
      found->require(conjunct, Check::Risk::Unfilled);
  return premises;
}

OrRefusal<Premises> premisesOfReading(const NestPtr &nest, const std::set<Array> &arrays,
                                      const SiteIR &site, Context &context) {
  analysis::Footprints footprints(*nest, context.analyses.accesses(nest), site);
  for (const Array &array : arrays)
    footprints.touch(array, false);
  return std::move(footprints).finish();
}

void markCopied(const Nest &nest, const std::set<Array> &arrays, const analysis::Filling &filling,
                SiteIR &site) {
  site.isDoubtful = site.isDoubtful || filling.isDoubtful;
  for (const Array &array : arrays) {
    site.arrays.at(array).privatised = true;
    site.arrays.at(array).abandoned = nest.isDeadAfter(array);
  }
}

std::vector<WriteBack> writeBacksOf(const Nest &nest, const analysis::Accesses &accesses,
                                    const std::set<Array> &arrays, const Stmt &iteration,
                                    llvm::function_ref<Expr(Expr)> copyOf) {
  std::vector<WriteBack> all;
  for (const Array &array : arrays) {
    if (nest.isDeadAfter(array))
      continue;
    for (const auto &writes : writesAlike(accesses, array)) {
      Body stores;
      for (const analysis::Access *write : writes) {
        const Expr target = load(write->load->type, cell(bufferOf(write->load), write->subscripts));
        stores.push_back(assign(target, copyOf(target), iteration.where));
      }
      all.push_back(inContext(std::move(stores), writes[0]->context, iteration));
    }
  }
  return all;
}

Expr isLastIteration(const Loops &loops) {
  Expr isLast = boolean(true);
  for (const Stmt *loop : loops)
    isLast = binary(Op::And, isLast, binary(Op::Equal, loop->target, lastCounter(*loop)));
  return isLast;
}

Nest withOwnCopies(const Nest &nest, const analysis::Accesses &accesses,
                   const std::set<Array> &arrays, const Body &declarations, const Stmt &scope,
                   const Loops &repeating, llvm::function_ref<Expr(Expr)> placeOf) {
  Body writeBacks;
  for (WriteBack &one : writeBacksOf(nest, accesses, arrays, scope, placeOf))
    writeBacks.push_back(branch(one.guard, std::move(one.body), {}, scope.where));
  const Expr isLast = isLastIteration(repeating);

  Nest result = rewritten(nest, [&](const Stmt &original, Stmt &stmt) {
    // The statements within have had their turn.
    Body head{{.kind = stmt.kind, .target = stmt.target, .value = stmt.value, .limit = stmt.limit}};
    replaceLoads(head, placeOf);
    std::tie(stmt.target, stmt.value, stmt.limit) = {head[0].target, head[0].value, head[0].limit};
    if (&original != &scope)
      return;
    stmt.body.insert(stmt.body.begin(), declarations.begin(), declarations.end());
    if (!writeBacks.empty())
      stmt.body.push_back(branch(isLast, writeBacks, {}, scope.where));
  });
  for (const Array &array : arrays)
    result.remarks.push_back(fmt::format("private '{}'", array.name()));
  return result;
}

Loops loopsDownTo(const Stmt &loop, const analysis::Accesses &accesses) {
  Loops loops = accesses.loops.at(&loop).context.loops;
  loops.push_back(&loop);
  return loops;
}

Nests afterLast(std::vector<WriteBack> writeBacks, const Nest &nest, const Loops &loops) {
  Nests nests;
  for (auto &[guard, body] : writeBacks) {
    for (const Stmt *loop : loops) {
      substitute(body, {{loop->target, lastCounter(*loop)}});
      guard = binary(Op::And, guard, withinLimit(*loop, loop->value));
    }
    nests.push_back(share({binary(Op::And, nest.guard, guard), std::move(body)}));
  }
  return nests;
}

} // namespace looplift::transform
