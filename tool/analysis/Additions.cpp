#include "analysis/Additions.h"

#include <llvm/ADT/STLExtras.h>

namespace looplift::analysis {
namespace {

using namespace ir;

bool isInUncountedLoop(const Body &body, const Access &access) {
  bool found = false;
  forEachStmt(body, [&](const Stmt &loop) {
    if (loop.kind == Stmt::Kind::Loop)
      forEachStmt(loop, [&](const Stmt &stmt) { found = found || &stmt == access.stmt; });
  });
  return found;
}

} // namespace

bool hasFixedCount(const Access &addition, const Loops &threads, const Body &body,
                   const Accesses &accesses) {
  return !isInUncountedLoop(body, addition) &&
         llvm::all_of(addition.context.loops, [&](const Stmt *loop) {
           return accesses.isRectangular(*loop) || llvm::is_contained(threads, loop);
         });
}

bool countsAdditions(const Nest &nest, const Accesses &accesses) {
  const Loops threads = parallelLoopsOf(nest);
  return !threads.empty() && llvm::any_of(accesses.all, [&](const Access &access) {
    return access.writes && isOrderedAddition(*access.stmt) &&
           !hasFixedCount(access, threads, nest.body, accesses);
  });
}

} // namespace looplift::analysis
