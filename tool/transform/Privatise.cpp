// Gives each thread its own copy of an array that every iteration fills before it reads it.
//   for (i...) { for (k...) flux[k] = ...; for (k...) u[i][k] += flux[k]; }
// A small one becomes a local array, and any other a row of scratch memory. The last iteration also
// writes the program's array, if anything reads that afterwards.
#include "analysis/Privatisable.h"
#include "transform/Copies.h"
#include "transform/Pass.h"
#include "transform/Rewriting.h"

#include <fmt/format.h>

namespace looplift::transform {
namespace {

using namespace ir;

/// Where the loops' iteration keeps one array.
class Copy {
public:
  Copy(const Array &array, Type type, std::int64_t localBytes, const Loops &loops)
      : loops(&loops),
        local(localBytes ? localArray(array.name() + "_own", type, localBytes / sizeOf(type))
                         : Expr()),
        scratch(localBytes ? Array() : copiesOf(array, loops)) {}

  [[nodiscard]] Expr placeOf(Expr original) const {
    return local ? element(local, byteOf(original).dividedBy(sizeOf(local->type)).toExpr(Type::I32))
                 : cellInCopy(original, scratch, *loops);
  }

  [[nodiscard]] Body declaration() const { return local ? Body{declare(local)} : Body(); }

private:
  const Loops *loops;
  Expr local;
  Array scratch;
};

Nest withCopies(const Nest &nest, const analysis::Accesses &accesses, const Loops &loops,
                const std::map<Array, Copy> &copies) {
  const auto placeOf = [&](Expr load) {
    const auto copy = copies.find(arrayOf(load));
    return copy == copies.end() ? Expr() : copy->second.placeOf(load);
  };
  const Stmt &innermost = *loops.back();
  Body writeBacks;
  for (const auto &[array, copy] : copies)
    for (WriteBack &one : writeBacksOf(nest, accesses, {array}, innermost, placeOf))
      writeBacks.push_back(branch(one.guard, std::move(one.body), {}, innermost.where));
  // Serial loops round the threads' must be at their last iteration too.
  Expr isLast = boolean(true);
  for (const Stmt *loop : loopsDownTo(innermost, accesses))
    isLast = binary(Op::And, isLast, binary(Op::Equal, loop->target, lastCounter(*loop)));

  Nest result = rewritten(nest, [&](const Stmt &original, Stmt &stmt) {
    // The statements within have had their turn.
    Body head{{.kind = stmt.kind, .target = stmt.target, .value = stmt.value, .limit = stmt.limit}};
    replaceLoads(head, placeOf);
    std::tie(stmt.target, stmt.value, stmt.limit) = {head[0].target, head[0].value, head[0].limit};
    if (&original != &innermost)
      return;
    for (const auto &[array, copy] : copies)
      for (Stmt &declaration : copy.declaration())
        stmt.body.insert(stmt.body.begin(), std::move(declaration));
    if (!writeBacks.empty())
      stmt.body.push_back(branch(isLast, writeBacks, {}, innermost.where));
  });
  for (const auto &[array, copy] : copies)
    result.remarks.push_back(fmt::format("private '{}'", array.name()));
  return result;
}

} // namespace

Outcome privatise(SiteIR site, Context &context) {
  return forEachNest(site, [&](const NestPtr &nest) -> NestOutcome {
    const auto *mapping = std::get_if<analysis::Mapping>(&context.analyses.mapping(nest, site));
    if (!mapping || mapping->privatised.empty())
      return unchanged(nest);
    OrRefusal<Premises> premises =
        premisesOfCopying(nest, mapping->privatised, mapping->filling, site, context);
    if (auto *refusal = std::get_if<Refusal>(&premises))
      return std::move(*refusal);
    const analysis::Accesses &accesses = context.analyses.accesses(nest);
    const Loops loops = mapping->allLoops();
    std::map<Array, Copy> copies;
    for (const Array &array : mapping->privatised)
      copies.try_emplace(array, array, accesses.to(array)[0]->load->type,
                         analysis::localBytesOf(array, site, context.target), loops);
    markCopied(*nest, mapping->privatised, mapping->filling, site);
    return Proved(Nests{share(withCopies(*nest, accesses, loops, copies))},
                  std::get<Premises>(std::move(premises)));
  });
}

} // namespace looplift::transform
