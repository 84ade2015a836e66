#include "transform/Copies.h"

#include "analysis/Footprints.h"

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

OrRefusal<Premises> premisesOfCopying(const NestPtr &nest, const std::set<Array> &arrays,
                                      const SiteIR &site, Context &context) {
  analysis::Footprints footprints(*nest, context.analyses.accesses(nest), site);
  footprints.checkObligations();
  // The others are written back, and that covers all that the text reads or writes of them.
  for (const Array &array : arrays)
    if (nest->isDeadAfter(array))
      footprints.touch(array, false);
  return std::move(footprints).finish();
}

void markCopied(const Nest &nest, const std::set<Array> &arrays, SiteIR &site) {
  for (const Array &array : arrays) {
    site.arrays.at(array).privatised = true;
    site.arrays.at(array).abandoned = nest.isDeadAfter(array);
  }
}

} // namespace looplift::transform
