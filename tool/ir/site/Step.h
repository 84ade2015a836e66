// Launches that are stencils over the same fields, and the kernels that do them in one pass over
// memory: looplift/templates/pipelines.h.
//   for (i...) flux[i] = u[i] - u[i - 1];    for (i...) u[i] += flux[i + 1] - flux[i];
// is a step of two stages. In the step's coordinates, each stage stores to the cell that it is at.
#pragma once

#include "ir/site/Variants.h"

namespace looplift::ir {

/// Cells before and after a cell or a box.
struct Reach {
  Offset before{};
  Offset after{};

  /// Takes in `other` round the cell at that offset.
  void cover(const Offset &offset, const Reach &other);
  void cover(const Offset &offset) { cover(offset, Reach()); }
  [[nodiscard]] int along(std::size_t axis) const { return before[axis] + after[axis]; }
  bool operator==(const Reach &) const = default;
};

/// One box of a launch.
struct Stage {
  /// A field's cell as it was before the stage.
  struct Tap {
    std::size_t field;
    Offset offset;

    auto operator<=>(const Tap &) const = default;
  };

  /// Variables for a field's new cell, and for whether it has one, unless it always has.
  struct Output {
    Expr value;
    Expr isAssigned;
  };

  /// A subscript that goes round its counter's range, which the launch confirms.
  struct Wrap {
    std::size_t axis;
    Expr subscript;
    int by;

    auto operator<=>(const Wrap &) const = default;
  };

  /// It has no loops and no stores. What it still loads, no stage writes.
  ThreadCode code;
  std::map<Tap, Expr> taps;
  std::map<std::size_t, Output> outputs;
  /// Each is so much less than its coordinate.
  PerAxis<Expr> counters;
  Offset shift{};
  PerAxis<Interval> box;
  /// Where it stores to each cell between two ends: those.
  PerAxis<std::optional<std::pair<Polynomial, Polynomial>>> ends;
  std::set<Wrap> wraps;
  /// Assignments of loads that are the same for all cells.
  Body invariants;
  bool hasResults = false;
  /// If it is harmless though it has results: the variable that says whether a cell counts.
  Expr isInside;
  /// It may run for any cell, on any values.
  bool isHarmless = false;

  /// The taps on which a variable's last value depends.
  [[nodiscard]] std::set<Tap> tapsOf(Expr variable) const;
};

/// One kernel for so many steps. An array is numbered by the field that it is in the first.
struct Pipeline {
  /// An array as it is in memory, or as a run of a stage leaves it.
  struct Version {
    enum class Storing : std::uint8_t { Nothing, Assigned, All };

    std::size_t array;
    /// Whether anything needs it, and how far round a block's own cells.
    bool isLive = false;
    Reach margin;
    /// The planes by which it trails the tile, and how many a thread keeps of its own cells.
    int trail = 0;
    int ages = 1;
    /// The ages at which threads read each other's cells, if any, and where those are kept.
    std::set<int> sharedAges;
    int sharedGap = 0;
    int sharedByte = 0;
    int sharedRows = 0;
    /// The version that has the cells which its stage does not assign, if they matter.
    std::optional<std::size_t> prior;
    /// Of one in memory: a stage in whose box it is not needed.
    std::optional<std::size_t> overwriter;
    Storing storing = Storing::Nothing;

    [[nodiscard]] int sharedPlanes() const {
      return sharedAges.empty() ? 0 : *sharedAges.rbegin() - *sharedAges.begin() + 2;
    }
  };

  struct Run {
    enum class Running : std::uint8_t { ForAll, ForThreadsInside, ForCellsInside };

    std::size_t stage;
    int step;
    /// The version of each field that it taps, and of each that it writes.
    std::map<std::size_t, std::size_t> inputs;
    std::map<std::size_t, std::size_t> outputs;
    int trail = 0;
    Reach margin;
    Running running = Running::ForAll;
  };

  /// Rows of threads, each thread with so many cells.
  struct Shape {
    int lanes = 0;
    int rows = 0;
    int cells = 0;
    int residentBlocks = 1;
    /// Turns that are laid out together, so that fewer cells move between registers.
    int unrolled = 1;

    [[nodiscard]] int threads() const { return lanes * rows; }
  };

  int steps = 1;
  /// For each field, the one that its array was in the step before.
  std::vector<std::size_t> sources;
  /// Those in memory come first, one for each array.
  std::vector<Version> versions;
  std::vector<Run> runs;
  Reach halo;
  /// The turns that a block takes before its first plane, and after its last.
  int lead = 0;
  int lag = 0;
  /// As in the runtime's PipelinePlan.
  std::set<std::size_t> spared;
  bool looksAhead = false;
  bool needsEqualValues = false;
  Shape shape;
  int sharedBytes = 0;
};

struct Step {
  /// Among the site's launches.
  std::size_t firstLaunch = 0;
  std::size_t lastLaunch = 0;
  std::size_t axes = 0;
  std::vector<Stencil::Field> fields;
  std::vector<Stage> stages;
  /// The launch code times them, and the launches' own kernels, and takes the quickest.
  std::vector<Pipeline> pipelines;

  /// A bit for each axis.
  [[nodiscard]] unsigned wrappedAxes() const;
  [[nodiscard]] bool writes(std::size_t field) const;
  /// Where its stages tap the field.
  [[nodiscard]] std::set<Offset> offsetsOf(std::size_t field) const;
  /// The cells of a plane of a tile, along x and y.
  [[nodiscard]] std::array<int, 2> tileOf(const Pipeline::Shape &shape) const;
};

/// A line for each of its pipelines.
std::string describe(const Step &step);

} // namespace looplift::ir
