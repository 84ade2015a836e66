// Puts a run of nests into as few launches as its dependences allow.
//   Hx[i][j][k] = ...E...  over box A;    Hy[i][j][k] = ...E...  over box A;    Hx... over box B
// Nests over one box share a thread if every cell that passes between them stays in that thread.
// Boxes share a launch, each with its own blocks, if they share nothing; or if they only share the
// cell under each thread, and the launch code finds that they do not overlap.
#pragma once

#include "plan/Options.h"
#include "plan/Piece.h"
#include "plan/Staging.h"
#include "plan/Tuning.h"

#include <cstdint>

namespace looplift::plan {

/// Pieces with the same box, which one thread runs in order.
struct Group {
  std::vector<const Piece *> pieces;
  /// A bit for each earlier group of the phase that must finish first where the boxes overlap.
  std::uint64_t follows = 0;
};

/// One kernel.
struct Phase {
  std::vector<Group> groups;
  /// Byte strides along the axes, of flat arrays that boxes share. Boxes that do not overlap keep
  /// apart in such an array only if all of them together stay within its strides.
  std::set<std::vector<ir::Polynomial>> sharedStrides;
  std::optional<Staging> staging;
  /// For a stencil.
  std::optional<Tuning> tuning;
  /// Its tiled kernels can run the next phase too.
  bool carriesNext = false;

  [[nodiscard]] bool writes(const analysis::Array &array) const;
};

/// In the text of its pieces.
int operationsIn(const Group &group);
/// Whether it is one loop with a short body that has results, as a dot product is.
bool isPlainSum(const Group &group);

std::vector<Phase> fuse(const std::vector<PiecePtr> &pieces, const Options &options);

} // namespace looplift::plan
