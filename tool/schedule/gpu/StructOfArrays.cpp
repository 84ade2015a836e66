// Finds the arrays of structs that are better stored as structs of arrays.
//   for (c...) for (q = 0; q < 19; q++) rho += f[c * 19 + q];       structs of 19 floats
// Every access of the site must be to a fixed member of a struct that moves with the thread's x,
// and not by data: a gather does better with the members of a struct side by side. Waves do as
// well either way, and so spare the other sites a change of form.
#include "transform/Pass.h"

#include <algorithm>
#include <numeric>

namespace looplift::gpu {
namespace {

using namespace ir;
using transform::Context;
using transform::Outcome;

/// The cache serves shorter structs well enough, and longer ones do not fit in shared memory.
constexpr std::int64_t FewestBytes = 24;
constexpr std::int64_t MostBytes = 384;

/// What the accesses to an array have in common.
struct Shape {
  std::int64_t bytes = 0;
  int wordSize = 4;
  bool walksWithThreads = true;
  bool hasThreads = false;
};

} // namespace

Outcome transposeStructs(SiteIR site, Context &context) {
  // Staged kernels fetch neighbouring addresses already.
  if (std::ranges::any_of(site.launches,
                          [](const Launch &launch) { return !launch.variants.empty(); }))
    return site;
  std::map<Array, Shape> shapes;
  for (const NestPtr &nest : site.nests()) {
    const analysis::Accesses &accesses = context.analyses.accesses(nest);
    const Loops axes = axesOf(*nest);
    for (const analysis::Access &access : accesses.all) {
      if (!access.rows().empty() || access.array().space == Space::Scratch)
        continue;
      Shape &shape = shapes[access.array()];
      shape.walksWithThreads =
          shape.walksWithThreads && access.byte.coefficient({}) % access.width() == 0 &&
          (wavesOf(*nest) || (accesses.isPure(access.byte) &&
                              (axes.empty() || analysis::uses(access.byte, axes[0]->target))));
      shape.bytes = std::gcd(shape.bytes, (access.byte - access.byte.coefficient({})).content());
      shape.wordSize = std::max(shape.wordSize, access.width());
      shape.hasThreads = shape.hasThreads || !axes.empty();
    }
  }
  for (const auto &[array, shape] : shapes)
    if (Layout &layout = site.arrays.at(array);
        shape.walksWithThreads && shape.hasThreads && !layout.privatised &&
        shape.bytes >= FewestBytes && shape.bytes <= MostBytes && shape.bytes % shape.wordSize == 0)
      layout.structs = {static_cast<int>(shape.bytes / shape.wordSize), shape.wordSize};
  return site;
}

} // namespace looplift::gpu
