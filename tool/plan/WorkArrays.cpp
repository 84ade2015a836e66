#include "plan/WorkArrays.h"

#include "analysis/Presburger.h"

#include <algorithm>

namespace looplift::plan {
namespace {

using namespace ir;
using analysis::Access;
using analysis::Array;

constexpr std::int64_t LargestLocalArray = 1024;

/// Whether every iteration of the loop fills the same cells of the array before it reads them.
bool isWorkArray(const Piece &piece, const Array &array, const PrivateArray &copy,
                 const Stmt &loop) {
  const analysis::Accesses &accesses = piece.accesses;
  const auto uses = [&](Expr expr) { return expr && mentions(expr, loop.target); };
  const auto isUniform = [&](const Access *write) {
    const analysis::Context &context = write->context;
    return context.exact &&
           !write->byte.hasAtom([&](Expr atom) { return !accesses.isPure(atom); }) &&
           std::ranges::none_of(context.conditions, uses) &&
           std::ranges::all_of(context.loops,
                               [&](const Stmt *other) { return accesses.isRectangular(*other); });
  };
  const std::vector<const Access *> writes = piece.accessesTo(array, true);
  return std::ranges::all_of(writes,
                             [&](const Access *write) {
                               return write->context.isInside(loop) && !write->byte.hasAtom(uses) &&
                                      write->load->type == writes[0]->load->type &&
                                      (!copy.readAfterwards || isUniform(write));
                             }) &&
         std::ranges::all_of(piece.accessesTo(array, false), [&](const Access *read) {
           return read->context.isInside(loop) && read->load->type == writes[0]->load->type &&
                  analysis::Meetings::alwaysWrittenBefore(accesses, *read, writes, loop);
         });
}

} // namespace

WorkArrays findWorkArrays(const Piece &piece, const Division &division, const Stmt &loop) {
  WorkArrays found;
  for (const auto &[array, strides] : piece.accesses.strides) {
    if (!array.tables.empty())
      continue;
    const auto size = division.objectBytes.find(array.root);
    const bool local = size != division.objectBytes.end() && size->second <= LargestLocalArray;
    const bool dead = division.deadRoots.contains(array.root) && division.parts.size() == 1 &&
                      !piece.part.rootsReadByRest.contains(array.root);
    const PrivateArray copy{local ? size->second : 0, !dead};
    if (isWorkArray(piece, array, copy, loop))
      found[array] = copy;
  }
  return found;
}

bool areWorkArrays(const Piece &piece, const WorkArrays &arrays, const Stmt &loop) {
  return std::ranges::all_of(arrays, [&](const auto &entry) {
    return isWorkArray(piece, entry.first, entry.second, loop);
  });
}

} // namespace looplift::plan
