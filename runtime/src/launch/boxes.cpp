#include "looplift/templates/boxes.h"

#include "launch/shapes.h"

#include <algorithm>

namespace looplift {
namespace {

/// Threads do several iterations only while this many blocks are left to keep the device busy.
constexpr std::int64_t enoughBlocks = 4096;
constexpr std::int64_t mostEach = 8;
/// Handing in a block's results takes as long as summing several cells a thread.
constexpr std::int64_t enoughSummingBlocks = 1024;
constexpr std::int64_t mostSummedEach = 64;

/// One or two warps along x, whichever idles fewer lanes, and the rest of the block across.
void shapeBlock(TiledBox &box, int bits) {
  Tiling &tiling = box.tiling;
  const Axis &row = box.axes[0];
  const std::int64_t warp = 1 << warpBits;
  const std::int64_t misaligned = box.dimensions > 1 && row.step == 1 ? row.first & (warp - 1) : 0;
  const bool aligns = row.count >= 4 * warp ||
                      roundedUp(row.count + misaligned, warp) == roundedUp(row.count, warp);
  tiling.skipped = row.count > warp / 2 && aligns ? misaligned : 0;
  const std::int64_t width = row.count + tiling.skipped;
  int left = bits;
  for (int axis = 0; axis < mostAxes; ++axis) {
    const int wanted =
        axis == 0 ? std::min(bitsFor(width), warpBits + (roundedUp(width, warp) % 2 == 0 ? 1 : 0))
                  : bitsFor(box.axes[axis].count);
    tiling.bits[axis] = std::min(wanted, left);
    left -= tiling.bits[axis];
  }
  tiling.bits[0] += left;
}

void countBlocks(TiledBox &box) {
  box.blocks = 1;
  for (int axis = 0; axis < mostAxes; ++axis) {
    const std::int64_t tiles =
        roundedUp(box.axes[axis].count + (axis == 0 ? box.tiling.skipped : 0),
                  std::int64_t{box.tiling.each[axis]} << box.tiling.bits[axis]);
    if (axis + 1 < mostAxes)
      box.tiling.tiles[axis] = divisorFor(tiles);
    box.blocks = detail::product(box.blocks, tiles);
  }
}

bool overlap(const TiledBox &a, const TiledBox &b) {
  for (int axis = 0; axis < mostAxes; ++axis)
    if (overlap(a.axes[axis].values(), b.axes[axis].values()).empty())
      return false;
  return true;
}

Volume volumeOf(const TiledBox &box) {
  Volume all{};
  for (int axis = 0; axis < box.dimensions; ++axis) {
    const int to = box.dimensions == 2 ? 2 * axis : axis;
    all.first[to] = static_cast<int>(box.axes[axis].first);
    all.last[to] = static_cast<int>(box.axes[axis].first + box.axes[axis].count - 1);
  }
  return all;
}

bool hasAxes(const TiledBox &box, std::initializer_list<Axis> axes) {
  const Axis *known = box.axes;
  return box.dimensions != 0 &&
         std::ranges::all_of(axes, [&](const Axis &axis) { return axis == *known++; });
}

void cut(TiledBox &box, int bits, bool sums) {
  box.volume = volumeOf(box);
  if (box.cells() == 0)
    return;
  std::fill_n(box.tiling.each, mostAxes, 1);
  shapeBlock(box, bits);
  countBlocks(box);
  box.tiling.each[box.dimensions - 1] =
      sums ? std::min(roundedUp(box.blocks, enoughSummingBlocks), mostSummedEach)
           : std::clamp<std::int64_t>(box.blocks / enoughBlocks, 1, mostEach);
  countBlocks(box);
}

} // namespace

void BoxList::clear() {
  size = batchBegin = batchEnd = 0;
  blockCount = 0;
  wide = false;
  stridesHold = true;
}

void BoxList::makeOnly(const TiledBox &box) {
  const auto &[x, y, z] = box.axes;
  clear();
  if (box.dimensions == 1)
    add(0, 0, {x});
  else if (box.dimensions == 2)
    add(0, 0, {x, y});
  else
    add(0, 0, {x, y, z});
  nextBatch();
}

void BoxList::add(int body, std::uint64_t follows, std::initializer_list<Axis> axes, bool runs,
                  bool sums) {
  TiledBox &box = boxes[size++];
  if (runs != box.runs || !hasAxes(box, axes)) {
    box = {
        .dimensions = std::max(1, static_cast<int>(axes.size())), .follows = follows, .runs = runs};
    std::ranges::copy(axes, box.axes);
    box.axes[0].count = runs ? box.axes[0].count : 0;
    box.tiling.body = body;
    cut(box, bits, sums);
    box.wide = box.blocks > 0 && std::ranges::any_of(axes, [](const Axis &axis) {
                 return detail::magnitude(axis.values()) > INT32_MAX / 2;
               });
    changed = true;
  }
  blockCount = detail::sum(blockCount, box.blocks);
  wide = wide || box.wide;
}

void BoxList::shareStrides(std::initializer_list<std::int64_t> strides) {
  Box<3> all{0, 0, 0};
  Strides steps{0, 0, 0};
  for (int axis = 0; const std::int64_t stride : strides) {
    Range values;
    for (int at = 0; at < size && stride != 0; ++at)
      if (boxes[at].blocks > 0 && boxes[at].dimensions == static_cast<int>(strides.size()))
        values = hull(values, boxes[at].axes[axis].values());
    all.ranges[axis] = values.empty() ? 0 : values;
    steps.values[axis++] = stride;
  }
  stridesHold = stridesHold && areNested(all, steps);
}

void BoxList::findBatches() {
  int begin = 0;
  for (int at = 0; at < size; ++at) {
    TiledBox &box = boxes[at];
    box.startsBatch = false;
    for (int earlier = begin; earlier < at && box.blocks > 0; ++earlier)
      box.startsBatch |= (box.follows >> earlier & 1U) != 0 && boxes[earlier].blocks > 0 &&
                         (!stridesHold || overlap(box, boxes[earlier]));
    begin = box.startsBatch ? at : begin;
  }
  changed = false;
  stridesHeld = stridesHold;
  ++version;
}

bool BoxList::nextBatch() {
  if (changed || stridesHold != stridesHeld)
    findBatches();
  if (batchEnd == size) {
    batchBegin = batchEnd = 0;
    return false;
  }
  for (batchBegin = batchEnd++; batchEnd < size && !boxes[batchEnd].startsBatch;)
    ++batchEnd;
  return true;
}

Grid BoxList::grid() const {
  std::int64_t count = 0;
  for (int at = batchBegin; at < batchEnd; ++at)
    count += boxes[at].blocks;
  return {{static_cast<unsigned>(count)}, {1U << bits}};
}

} // namespace looplift
