#include "plan/Scatters.h"

#include <algorithm>

namespace looplift::plan {
namespace {

using namespace ir;
using analysis::Access;
using analysis::Array;

bool isInUncountedLoop(const Body &body, const Access &access) {
  bool found = false;
  forEachStmt(body, [&](const Stmt &loop) {
    if (loop.kind == Stmt::Kind::Loop)
      forEachStmt(loop, [&](const Stmt &stmt) { found = found || &stmt == access.stmt; });
  });
  return found;
}

} // namespace

std::set<Array> findAddedArrays(const Piece &piece, const analysis::Dependences &dependences,
                                const Stmt &loop) {
  std::set<Array> added;
  for (const auto &[array, strides] : piece.accesses.strides) {
    if (!analysis::isOnlyAddedTo(piece.accesses, array) || piece.firstWriteTo(array).width() < 4)
      continue;
    std::set<Array> others;
    for (const auto &[other, unused] : piece.accesses.strides)
      if (other != array)
        others.insert(other);
    if (dependences.across(loop, others).condition != boolean(true))
      added.insert(array);
  }
  return added;
}

bool isOrdered(const Piece &piece, const Array &array, Arithmetic arithmetic) {
  const Access &write = piece.firstWriteTo(array);
  return isFloat(write.load->type) && (arithmetic != Arithmetic::Fast ||
                                       analysis::addendOf(*write.stmt)->type != write.load->type);
}

bool hasFixedCount(const Piece &piece, const Array &array,
                   const std::vector<const Stmt *> &threads) {
  const auto isBounded = [&](const Stmt *loop) {
    return piece.accesses.isRectangular(*loop) || std::ranges::count(threads, loop) > 0;
  };
  return std::ranges::all_of(piece.accessesTo(array, true), [&](const Access *write) {
    return !isInUncountedLoop(piece.part.body, *write) &&
           std::ranges::all_of(write->context.loops, isBounded);
  });
}

} // namespace looplift::plan
