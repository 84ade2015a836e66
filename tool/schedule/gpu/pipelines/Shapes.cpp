#include "schedule/gpu/pipelines/Shapes.h"

#include "analysis/Work.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>

namespace looplift::gpu {
namespace {

using namespace ir;
using Version = Pipeline::Version;
using Shape = Pipeline::Shape;
using Running = Pipeline::Run::Running;

/// Of a GeForce's processor, which has the least of each.
constexpr int SharedBytes = 99 * 1024;
constexpr int Registers = 65536;
constexpr int MostRegistersOfThread = 255;
/// For addresses, masks and what is being computed.
constexpr int OtherRegisters = 40;
/// For results, calls and lookups.
constexpr int FurtherRegisters = 16;
/// They fill whole sectors of the cache. A tile with rows aligns its threads without a wider halo.
constexpr int AlignedCells = 8;
/// A shorter stage gains more from overlapping with the others than from a branch.
constexpr int LongStage = 48;
constexpr double LeastYield = 0.45;
/// What a thread does in a turn beside its cells' work, in cells.
constexpr double TurnCost = 1.5;
constexpr double SpeedOfUnrolling = 1.06;

/// A shape but for its cells, and how well its threads hide each other's waits.
struct Block {
  int lanes;
  int rows;
  int residentBlocks;
  int mostCells;
  double speed;
};

constexpr std::array BlocksWithRows{Block{64, 4, 2, 12, 1.04}, Block{64, 8, 1, 8, 1},
                                    Block{64, 4, 1, 12, 0.7},  Block{32, 8, 2, 8, 1},
                                    Block{32, 16, 1, 4, 0.96}, Block{32, 8, 1, 8, 0.68}};
constexpr std::array BlocksOfOneRow{Block{128, 1, 8, 4, 1.1}, Block{128, 1, 4, 6, 1},
                                    Block{128, 1, 2, 4, 0.7}};

int registersOf(const Step &step, const Pipeline &pipeline) {
  int words = 2;
  for (std::size_t at = 0; const Version &version : pipeline.versions) {
    const bool isLoaded = at++ < step.fields.size();
    // A computed version's oldest plane dies as its newest is made.
    const int more = !isLoaded ? -1 : version.overwriter ? 0 : pipeline.shape.unrolled - 1;
    if (version.isLive)
      words += (version.ages + more) * (sizeOf(step.fields[version.array].type) > 4 ? 2 : 1);
  }
  const bool isIntricate = llvm::any_of(
      step.stages, [](const Stage &stage) { return stage.hasResults || !stage.isHarmless; });
  return OtherRegisters + (isIntricate ? FurtherRegisters : 0) + (words * pipeline.shape.cells);
}

void placeSharedPlanes(const Step &step, Pipeline &pipeline) {
  const Shape &shape = pipeline.shape;
  for (const Pipeline::Run &run : pipeline.runs)
    for (const auto &[tap, value] : step.stages[run.stage].taps) {
      Version &version = pipeline.versions[run.inputs.at(tap.field)];
      const int x = std::abs(tap.offset[0]);
      const int y = std::abs(tap.offset[1]);
      version.sharedGap = std::max(version.sharedGap, (y * shape.lanes) + x);
      version.sharedRows = std::max(version.sharedRows, x > 0 ? shape.cells : y);
    }
  // Nothing is stored to a gap, so two versions can have one in common.
  int lastGap = 0;
  for (Version &version : pipeline.versions) {
    if (version.sharedAges.empty())
      continue;
    const int size = sizeOf(step.fields[version.array].type);
    const int gap = version.sharedGap * size;
    version.sharedByte =
        static_cast<int>(llvm::alignTo(pipeline.sharedBytes - std::min(gap, lastGap), size));
    pipeline.sharedBytes =
        version.sharedByte + gap +
        (version.sharedPlanes() * ((shape.threads() * shape.cells * size) + gap));
    lastGap = gap;
  }
}

/// The share of a tile's cells that it stores.
double yieldOf(const Step &step, const Pipeline &pipeline) {
  const auto [width, height] = step.tileOf(pipeline.shape);
  const int across = std::max(width - pipeline.halo.along(0), 0) / AlignedCells * AlignedCells;
  return static_cast<double>(across * (height - pipeline.halo.along(1))) / (width * height);
}

bool fits(const Step &step, const Pipeline &pipeline) {
  const Shape &shape = pipeline.shape;
  return pipeline.sharedBytes <= SharedBytes && yieldOf(step, pipeline) >= LeastYield &&
         registersOf(step, pipeline) <=
             std::min(Registers / (shape.threads() * shape.residentBlocks), MostRegistersOfThread);
}

Running runningOf(const Stage &stage) {
  if (!stage.isHarmless)
    return Running::ForCellsInside;
  return stage.hasResults || analysis::operationsIn(stage.code) > LongStage
             ? Running::ForThreadsInside
             : Running::ForAll;
}

} // namespace

std::optional<Pipeline> withShape(const Step &step, Pipeline pipeline) {
  if (int &before = pipeline.halo.before[0]; step.axes == 2)
    before = static_cast<int>(llvm::alignTo(before, AlignedCells));
  for (Pipeline::Run &run : pipeline.runs)
    run.running = runningOf(step.stages[run.stage]);

  std::optional<Pipeline> best;
  double bestSpeed = 0;
  for (const Block &block :
       step.axes == 3 ? std::span<const Block>(BlocksWithRows) : std::span(BlocksOfOneRow))
    for (int cells = 1; cells <= block.mostCells; ++cells)
      for (const int unrolled : {1, 2}) {
        Pipeline shaped = pipeline;
        shaped.shape = {block.lanes, block.rows, cells, block.residentBlocks, unrolled};
        placeSharedPlanes(step, shaped);
        const double speed = block.speed * (unrolled > 1 ? SpeedOfUnrolling : 1) *
                             yieldOf(step, shaped) * cells / (cells + TurnCost);
        if (speed > bestSpeed && fits(step, shaped)) {
          bestSpeed = speed;
          best = std::move(shaped);
        }
      }
  return best;
}

} // namespace looplift::gpu
