// Finds the arrays that may be one array, though one of them is written.
//   for (i...) y[i] += a * x[i];      also right as axpy(x, x)
// Arrays that are used at the same cell in the same iterations add no dependence to those of the
// one that is written.
#include "transform/Pass.h"

#include <algorithm>

namespace looplift::transform {
namespace {

using namespace ir;

/// A cell without its array's root, and the number of the context in which it is used.
struct Use {
  std::vector<Table> tables;
  /// The rows, and then the byte.
  std::vector<Polynomial> indices;
  Type type;
  std::ptrdiff_t context;

  auto operator<=>(const Use &) const = default;
};

std::map<Array, std::set<Use>> usesIn(const analysis::Accesses &accesses) {
  std::map<Array, std::set<Use>> uses;
  for (const analysis::Access &access : accesses.all) {
    const auto first = std::ranges::find(accesses.all, access.context, &analysis::Access::context);
    Use use{access.array().tables,
            {access.rows().begin(), access.rows().end()},
            access.load->type,
            first - accesses.all.begin()};
    use.indices.push_back(access.byte);
    uses[access.array()].insert(std::move(use));
  }
  return uses;
}

/// Stores::disturb() takes it that arrays used at a fixed cell are never one.
bool moves(const Use &use, const analysis::Variance &variance) {
  return std::ranges::any_of(use.indices, [&](const Polynomial &index) {
    return index.hasAtom([&](Expr atom) {
      return anyOf(atom, [&](Expr part) { return variance.isCounter(part); });
    });
  });
}

/// Whether its values are read at another time than the nest shows, or from copies.
bool isDisplaced(const Array &array, const SiteIR &site) {
  const Layout &layout = site.arrays.at(array);
  return array.space == Space::Scratch || layout.privatised || layout.isReread ||
         std::ranges::any_of(site.premises.inspectors, [&](const Inspector &inspector) {
           return inspector.steering.contains(array);
         });
}

} // namespace

Outcome allowCoincidence(SiteIR site, Context &context) {
  const Nests nests = site.nests();
  if (nests.size() != 1 || !isBox(*nests[0]))
    return site;
  const analysis::Accesses &accesses = context.analyses.accesses(nests[0]);
  if (std::ranges::any_of(accesses.all, &analysis::Access::reduces))
    return site;

  std::map<Use, std::vector<Array>> groups;
  for (const auto &[array, uses] : usesIn(accesses))
    if (const Use &use = *uses.begin();
        uses.size() == 1 && isFloat(use.type) && moves(use, accesses) && !isDisplaced(array, site))
      groups[use].push_back(array);
  int number = 0;
  for (const auto &[use, arrays] : groups) {
    const auto isWritten = [&](const Array &array) { return site.arrays.at(array).written; };
    const auto isDeclared = [&](const Array &array) {
      const auto object = site.objects.find(array.root);
      return object != site.objects.end() && object->second.bytes > 0;
    };
    if (arrays.size() < 2 || std::ranges::none_of(arrays, isWritten) ||
        std::ranges::all_of(arrays, isDeclared))
      continue;
    ++number;
    for (const Array &array : arrays)
      site.arrays.at(array).coincides = number;
  }
  return site;
}

} // namespace looplift::transform
