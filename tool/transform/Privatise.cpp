// Gives each thread its own copy of an array that every iteration fills before it reads it.
//   for (i...) { for (k...) flux[k] = ...; for (k...) u[i][k] += flux[k]; }
// A small one becomes a local array, and any other a row of scratch memory. The last iteration also
// writes the program's array, if anything reads that afterwards.
#include "analysis/Privatisable.h"
#include "transform/Copies.h"
#include "transform/Pass.h"
#include "transform/Rewriting.h"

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
    Body declarations;
    for (const auto &[array, copy] : copies)
      append(declarations, copy.declaration());
    const auto placeOf = [&](Expr load) {
      const auto copy = copies.find(arrayOf(load));
      return copy == copies.end() ? Expr() : copy->second.placeOf(load);
    };
    // Serial loops round the threads' must be at their last iteration too.
    return Proved(
        Nests{share(withOwnCopies(*nest, accesses, mapping->privatised, declarations, *loops.back(),
                                  loopsDownTo(*loops.back(), accesses), placeOf))},
        std::get<Premises>(std::move(premises)));
  });
}

} // namespace looplift::transform
