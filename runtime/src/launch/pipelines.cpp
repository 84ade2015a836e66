#include "launch/pipelines.h"

#include "host/process.h"
#include "launch/shapes.h"
#include "observe/statistics.h"
#include "support/entry.h"

#include <cmath>
#include <cstring>
#include <numeric>

namespace looplift {
namespace {

/// Of the device memory that is in use: what spares may take besides.
constexpr double shareOfSpares = 0.27;
/// Cells that fill whole sectors of the cache.
constexpr int alignedCells = 8;
constexpr std::int64_t lineBytes = 128;
constexpr std::int64_t mostWaves = 8;
/// A tile reaches some rows beyond the box.
constexpr std::int64_t mostIndexed = INT32_MAX / 2;

using Extent3 = std::array<Range, mostAxes>;

Volume volumeOfRanges(const Extent3 &box) {
  Volume volume{};
  for (int axis = 0; axis < mostAxes; ++axis) {
    volume.first[axis] = static_cast<int>(box[axis].first);
    volume.last[axis] = static_cast<int>(box[axis].last);
  }
  return volume;
}

void include(Extent3 &box, const Extent3 &other) {
  for (int axis = 0; axis < mostAxes; ++axis)
    box[axis] = hull(box[axis], other[axis]);
}

CellBlock blockOf(const PlacedField &field, const Extent3 &box) {
  CellBlock block{field.origin, field.width, {}, {}};
  for (int axis = 0; axis < mostAxes; ++axis) {
    block.first += box[axis].first * field.strides[axis];
    block.counts[axis] = box[axis].size();
    block.strides[axis] = field.strides[axis];
  }
  return block;
}

/// Whether a kernel can load all its cells, by indices of 32 bits.
bool isWithin(const CellBlock &block, Span room) {
  constexpr std::int64_t longestRow = 1 << 20;
  return block.strides[0] <= longestRow / 8 && block.strides[1] <= longestRow * block.width &&
         std::ranges::all_of(block.strides,
                             [&](std::int64_t stride) {
                               return stride >= 0 && stride % block.width == 0 &&
                                      stride / block.width <= INT32_MAX;
                             }) &&
         block.first % block.width == 0 && block.span() / block.width <= mostIndexed &&
         room.contains(Span{block.first, block.first + block.span()});
}

/// In a flat array, the cell beyond a row's end may be the next row's first.
bool hasDistinctCells(const CellBlock &block) {
  const auto &[x, y, z] = block.counts;
  return areNested(Box{Range(0, x - 1), Range(0, y - 1), Range(0, z - 1)},
                   Strides{block.strides[0], block.strides[1], block.strides[2]});
}

/// They may also be different members of one array's structs.
bool areApart(const CellBlock &a, const CellBlock &b) {
  if (a.first + a.span() <= b.first || b.first + b.span() <= a.first)
    return true;
  std::int64_t period = 0;
  for (int axis = 0; axis < mostAxes; ++axis)
    period = std::gcd(period, std::gcd(a.strides[axis], b.strides[axis]));
  const auto distance = static_cast<std::int64_t>(b.first - a.first);
  const std::int64_t phase = period == 0 ? 0 : ((distance % period) + period) % period;
  return phase >= a.width && phase + b.width <= period;
}

Planes planesOf(const CellBlock &block, const Extent3 &cells, const Extent3 &used) {
  Planes planes{reinterpret_cast<void *>(block.first), 0, {}, volumeOfRanges(used)};
  std::int64_t origin = 0;
  for (int axis = 0; axis < mostAxes; ++axis) {
    planes.strides[axis] = static_cast<int>(block.strides[axis] / block.width);
    origin -= cells[axis].first * planes.strides[axis];
  }
  planes.origin = static_cast<int>(origin);
  return planes;
}

class PipelineRun {
public:
  PipelineRun(const PipelinePlan &plan, std::span<const HeldStep> steps)
      : plan(plan), steps(steps), first(steps[0]), arrays(first.fields.size()) {}

  PipelineOutcome run(Spares &spares) {
    findExtents();
    if (!suits() || !cutPlanes())
      return PipelineOutcome::Unsuited;
    if (plan.spared == 0)
      start(0, domain[2]);
    else if (placeSpares(spares))
      runInSlabs();
    else
      return PipelineOutcome::NoMemory;
    return PipelineOutcome::Ran;
  }

private:
  struct Use {
    /// The boxes round all the cells that stages use, and round those that they write.
    Extent3 used;
    Extent3 written;
    CellBlock block;
    char *spare = nullptr;
    CellBlock inSpare;

    [[nodiscard]] bool isWritten() const { return !written[0].empty(); }
  };

  [[nodiscard]] bool wraps(int axis) const { return (first.form->wraps >> axis & 1U) != 0; }
  [[nodiscard]] bool isSpared(std::size_t array) const { return (plan.spared >> array & 1U) != 0; }
  [[nodiscard]] int haloAlong(int axis) const {
    return plan.halo.before[axis] + plan.halo.after[axis];
  }

  void findExtents() {
    std::vector<std::size_t> arrayOf(arrays.size());
    std::iota(arrayOf.begin(), arrayOf.end(), 0);
    for (int step = 0; step < plan.steps; ++step) {
      for (const FieldUse &use : first.form->uses) {
        Extent3 box = first.stages[use.stage];
        Use &array = arrays[arrayOf[use.field]];
        include(domain, box);
        if (use.writes)
          include(array.written, box);
        for (int axis = 0; axis < mostAxes; ++axis)
          if (!wraps(axis))
            box[axis] = box[axis] + Range(-use.reach.before[axis], use.reach.after[axis]);
        include(array.used, box);
      }
      const std::vector<std::size_t> before = arrayOf;
      for (std::size_t field = 0; field < arrays.size(); ++field)
        arrayOf[field] = before[plan.sources[field]];
    }
    for (std::size_t at = 0; at < arrays.size(); ++at) {
      arrays[at].block = blockOf(first.fields[at], arrays[at].used);
      if (isSpared(at))
        include(domain, arrays[at].used);
    }
  }

  [[nodiscard]] bool suits() const {
    for (int axis = 0; axis < mostAxes; ++axis)
      if (wraps(axis) && (domain[axis].size() <= haloAlong(axis) ||
                          std::ranges::any_of(first.stages, [&](const Extent3 &box) {
                            return box[axis].size() != domain[axis].size();
                          })))
        return false;
    for (std::size_t at = 0; at < arrays.size(); ++at)
      if (!isWithin(arrays[at].block, first.fields[at].room))
        return false;
    return plan.shape.sharedBytes <= device.sharedBytes &&
           std::ranges::all_of(arrays, [&](const Use &array) {
             return !array.isWritten() || (hasDistinctCells(array.block) &&
                                           std::ranges::all_of(arrays, [&](const Use &other) {
                                             return &other == &array ||
                                                    areApart(array.block, other.block);
                                           }));
           });
  }

  /// Tiles of equal sizes, whose stores fill whole sectors.
  bool cutPlanes() {
    for (const int axis : {alongX, alongY}) {
      const Range cells = domain[axis];
      const int most = (axis == alongX ? plan.shape.width : plan.shape.height) - haloAlong(axis);
      const int unit = axis == alongX && most >= alignedCells ? alignedCells : 1;
      const Range covered(cells.first & -unit, cells.last);
      std::int64_t count = roundedUp(covered.size(), most & -unit);
      table.start[axis] = static_cast<int>(covered.first);
      table.pitch[axis] = static_cast<int>(roundedUp(covered.size(), count * unit) * unit);
      count = roundedUp(covered.size(), table.pitch[axis]);
      table.tiles[axis] = divisorFor(count);
      tiles *= count;
    }
    std::ranges::transform(first.stages, table.stages, volumeOfRanges);
    return tiles <= first.mostBlocks;
  }

  /// Each block spends some turns filling its pipeline, and the last blocks leave the device idle.
  [[nodiscard]] std::int64_t planesOfBlock(std::int64_t planes) const {
    const std::int64_t slots = std::int64_t{device.processors} * plan.shape.residentBlocks;
    std::int64_t best = planes;
    std::int64_t fewestTurns = INT64_MAX;
    for (std::int64_t waves = 1; waves <= mostWaves; ++waves) {
      const std::int64_t chunks = std::min(waves * slots, first.mostBlocks) / tiles;
      const std::int64_t each = roundedUp(planes, std::max<std::int64_t>(chunks, 1));
      const std::int64_t turns =
          roundedUp(tiles * roundedUp(planes, each), slots) * (each + plan.filling);
      if (turns < fewestTurns) {
        fewestTurns = turns;
        best = each;
      }
    }
    return best;
  }

  void cutSlabs(std::size_t otherMemory) {
    double whole = 0;
    for (std::size_t at = 0; at < arrays.size(); ++at)
      if (const CellBlock &block = arrays[at].block; isSpared(at))
        whole += static_cast<double>(block.cells() * block.width);
    const double slabs = std::ceil(whole / (shareOfSpares * static_cast<double>(otherMemory)));
    const std::int64_t planes = domain[2].size();
    lag = std::max(plan.halo.before[2], plan.halo.after[2]);
    slab = std::max(roundedUp(planes, static_cast<std::int64_t>(slabs)), 2 * lag);
    if (wraps(alongZ) || slab >= planes) {
      slab = planes;
      lag = 0;
    }
  }

  bool placeSpares(Spares &spares) {
    auto &heap = instance<Heap>();
    cutSlabs(heap.inUse() - spares.size());
    std::size_t size = 0;
    std::vector<std::size_t> offsets(arrays.size());
    for (std::size_t at = 0; at < arrays.size(); ++at) {
      if (!isSpared(at))
        continue;
      Use &array = arrays[at];
      const std::int64_t width = array.block.width;
      // Its cells are aligned as those of the tiles are.
      const std::int64_t skipped = array.used[0].first & (alignedCells - 1);
      const std::int64_t row =
          roundedUp(skipped + array.used[0].size(), alignedCells) * alignedCells * width;
      const std::int64_t plane = row * array.used[1].size();
      const std::int64_t bytes = plane * (slab + (2 * lag));
      if (bytes / width > mostIndexed)
        return false;
      offsets[at] = size;
      array.inSpare = {size + (skipped * width), width, {}, {width, row, plane}};
      size += roundedUp(bytes, lineBytes) * lineBytes;
    }
    if (spares.size() < size && spares.mayGrow) {
      spares.block.reset();
      spares.block = heap.allocate(size);
    }
    for (std::size_t at = 0; at < arrays.size() && spares.size() >= size; ++at)
      if (isSpared(at)) {
        arrays[at].spare = spares.block.get() + offsets[at];
        arrays[at].inSpare.first += reinterpret_cast<Address>(spares.block.get());
      }
    return spares.size() >= size;
  }

  /// The first run writes a slab to the spares. The second follows it, as closely as it can without
  /// overwriting what the next slab's first run loads.
  void runInSlabs() {
    const Range all = domain[2];
    for (std::int64_t low = all.first; low <= all.last; low += slab) {
      const std::int64_t high = std::min(low + slab - 1, all.last);
      firstInSpare = low - (2 * lag);
      start(0, {low, high});
      start(1, {std::max(low - lag, all.first), high == all.last ? high : high - lag});
      std::vector<backend::Move> moves;
      for (const Use &array : arrays)
        if (const std::int64_t plane = array.inSpare.strides[2];
            array.spare != nullptr && high < all.last && lag > 0)
          moves.push_back({array.spare + (slab * plane), array.spare,
                           static_cast<std::size_t>(2 * lag * plane)});
      if (!moves.empty())
        backend::copy(moves);
    }
  }

  void start(int pass, Range planes) {
    for (std::size_t at = 0; at < arrays.size(); ++at) {
      const Use &array = arrays[at];
      table.loaded[at] = planesOf(array.block, array.used, array.used);
      table.stored[at] = planesOf(array.block, array.used, array.written);
      if (array.spare != nullptr)
        (pass == 0 ? table.stored : table.loaded)[at] =
            planesOf(array.inSpare, {array.used[0], array.used[1], firstInSpare}, array.used);
    }
    table.domain = volumeOfRanges({domain[0], domain[1], planes});
    table.start[2] = static_cast<int>(planes.first);
    table.pitch[2] = static_cast<int>(planesOfBlock(planes.size()));

    const std::span<const HeldStep> own = steps.subspan(1UL * pass * plan.steps, plan.steps);
    SavedCall joined(own[0].pipeline->call);
    KernelCall &call = joined.call;
    std::memcpy(call.arguments[0], &table, sizeof table);
    for (unsigned value = 1; value <= first.form->values; ++value)
      for (std::size_t step = 1, size = call.sizes[value] / mostJoinedSteps; step < own.size();
           ++step)
        std::memcpy(static_cast<char *>(call.arguments[value]) + (step * size),
                    own[step].pipeline->call.arguments[value], size);
    call.kernel = plan.kernel;
    call.grid = {{static_cast<unsigned>(tiles * roundedUp(planes.size(), table.pitch[2]))},
                 {static_cast<unsigned>(plan.shape.threads)},
                 true,
                 plan.shape.sharedBytes};
    startKernel(call, first.site);
  }

  const PipelinePlan &plan;
  std::span<const HeldStep> steps;
  const HeldStep &first;
  const DeviceShape &device = startedDevice()->shape;
  std::vector<Use> arrays;
  Extent3 domain;
  PipelineTable table{};
  /// Within a plane.
  std::int64_t tiles = 1;
  /// The planes of a slab, and those by which the second run trails the first.
  std::int64_t slab = 0;
  std::int64_t lag = 0;
  std::int64_t firstInSpare = 0;
};

} // namespace

PipelineOutcome runPipeline(const PipelinePlan &plan, std::span<const HeldStep> steps,
                            Spares &spares) {
  const PipelineOutcome outcome = PipelineRun(plan, steps).run(spares);
  if (outcome == PipelineOutcome::Ran)
    ++(stepsOf(plan) > 1 || plan.looksAhead ? instance<Statistics>().timeTiles
                                            : instance<Statistics>().pipelines);
  return outcome;
}

} // namespace looplift
