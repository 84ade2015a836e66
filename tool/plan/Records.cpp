#include "plan/Records.h"

#include <algorithm>
#include <numeric>

namespace looplift::plan {
namespace {

using namespace ir;
using analysis::Access;

/// The cache serves shorter records well enough, and longer ones do not fit in shared memory.
constexpr std::int64_t FewestBytes = 24;
constexpr std::int64_t MostBytes = 384;

bool walksWithThreads(const Piece &piece, const Access &access) {
  return !piece.privates.contains(access.array) &&
         !access.byte.hasAtom([&](Expr atom) { return !piece.accesses.isPure(atom); }) &&
         access.byte.coefficient({}) % access.width() == 0 &&
         (piece.axes.empty() ||
          access.byte.hasAtom([&](Expr atom) { return mentions(atom, piece.axes[0]->target); }));
}

} // namespace

std::optional<RecordShape> recordsIn(const std::vector<PiecePtr> &pieces,
                                     const analysis::Array &array) {
  std::int64_t bytes = 0;
  int wordSize = 4;
  bool threaded = false;
  for (const PiecePtr &piece : pieces)
    for (const Access &access : piece->accesses.all) {
      if (access.array != array)
        continue;
      if (!array.tables.empty() || !walksWithThreads(*piece, access))
        return std::nullopt;
      bytes = std::gcd(bytes, (access.byte - access.byte.coefficient({})).content());
      wordSize = std::max(wordSize, access.width());
      threaded = threaded || !piece->axes.empty();
    }
  if (!threaded || bytes < FewestBytes || bytes > MostBytes || bytes % wordSize != 0)
    return std::nullopt;
  return RecordShape{static_cast<int>(bytes / wordSize), wordSize};
}

} // namespace looplift::plan
