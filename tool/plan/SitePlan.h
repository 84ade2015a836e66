// All that the launch code and the kernels of one site are written from.
#pragma once

#include "plan/Fusion.h"
#include "plan/Records.h"
#include "plan/Survey.h"

namespace looplift::plan {

/// A nest by its lines, as the statistics and reports name it.
struct NestName {
  ir::Location where;
  unsigned endLine = 0;

  auto operator<=>(const NestName &) const = default;
};

struct Checks {
  Footprint footprint;
  Survey survey;
};

/// How a site uses an array.
struct ArrayUse {
  bool written = false;
  /// The type of all its accesses, if that is one and they are aligned to it.
  std::optional<ir::Type> cell;
  /// Bytes that kernels index by: those of `cell`, or of two where they come in pairs; else 1.
  int unit = 1;
  /// Arrays with the same positive number may be one array.
  int coincides = 0;
  std::optional<RecordShape> records;
  /// See plan/Packing.h.
  bool mayBePacked = false;
};

struct SitePlan {
  Division division;
  std::vector<PiecePtr> pieces;
  std::vector<PiecePtr> cut;
  /// Empty for a site that only guards a host loop.
  std::vector<Phase> phases;
  std::map<const Piece *, Checks> checks;
  std::map<analysis::Array, ArrayUse> arrays;
  /// Whether results may differ from the host's by rounding.
  bool rounds = false;

  /// Whether a nest leaves a value in a scalar.
  [[nodiscard]] bool hasResults() const;
  [[nodiscard]] bool isSurveyed() const;
};

/// The region must be normalised.
ir::OrRefusal<SitePlan> planSite(const ir::Region &region, const Options &options);
/// A site that never launches: the footprints of a host loop, if they are boxes.
std::optional<SitePlan> planHostGuard(const ir::Region &region);

/// The piece's own loop, and those that it has taken in from other functions.
std::vector<NestName> nestsIn(const Piece &piece);
/// "threads over k, j, i; sum into 'mass'"
std::string describe(const Piece &piece);
std::string print(const SitePlan &plan);

} // namespace looplift::plan
