#include "ir/site/Guesses.h"

#include <algorithm>

namespace looplift::ir {

bool prefersInspector(const SiteIR &site) {
  return !site.needsInspector() &&
         std::ranges::any_of(site.premises.inspectors, &Inspector::preferred);
}

std::set<Array> guessedArrays(const SiteIR &site) {
  std::set<Array> arrays;
  for (const Touch &touch : site.premises.touches)
    if (touch.guessed && (!touch.coarse || !site.needsInspector()))
      arrays.insert(touch.array);
  return arrays;
}

bool seldomGuesses(const SiteIR &site) {
  return prefersInspector(site) &&
         std::ranges::all_of(site.premises.touches,
                             [](const Touch &touch) { return !touch.guessed || touch.coarse; });
}

bool isBoundedAhead(const SiteIR &site) {
  return !site.needsInspector() && !prefersInspector(site) && guessedArrays(site).empty();
}

std::set<Array> windowsOf(const Body &code) {
  std::set<Array> arrays;
  forEachStmt(code, [&](const Stmt &stmt) {
    if (isWindowTest(stmt))
      arrays.insert(arrayOf(stmt.target));
  });
  return arrays;
}

bool hasWindows(const Launch &launch) {
  return llvm::any_of(launch.boxes, [](const Box &box) {
    return llvm::any_of(box.code, [](const Section &one) { return !windowsOf(one.body).empty(); });
  });
}

} // namespace looplift::ir
