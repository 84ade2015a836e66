#include "looplift/boxes.h"

#include <algorithm>

namespace looplift {
namespace {

constexpr int warpBits = 5;
/// Threads do several iterations only while this many blocks are left to keep the device busy.
constexpr std::int64_t enoughBlocks = 4096;
constexpr std::int64_t mostEach = 8;

std::int64_t roundedUp(std::int64_t count, std::int64_t size) { return (count + size - 1) / size; }

int bitsFor(std::int64_t count) {
  return count <= 1 ? 0 : 64 - __builtin_clzll(static_cast<std::uint64_t>(count - 1));
}

Divisor divisorFor(std::int64_t value) {
  const auto divisor = static_cast<std::uint64_t>(std::min<std::int64_t>(value, INT32_MAX));
  const int shift = bitsFor(static_cast<std::int64_t>(divisor));
  const std::uint64_t magic = ((((std::uint64_t{1} << shift) - divisor) << 32U) / divisor) + 1;
  return {static_cast<unsigned>(divisor), static_cast<unsigned>(magic),
          static_cast<unsigned char>(shift)};
}

/// One or two warps along x, whichever idles fewer lanes, and the rest of the block across.
void shapeBlock(TiledBox &box) {
  Tiling &tiling = box.tiling;
  const Axis &row = box.axes[0];
  const std::int64_t warp = 1 << warpBits;
  const std::int64_t misaligned = box.dimensions > 1 && row.step == 1 ? row.first & (warp - 1) : 0;
  const bool aligns = row.count >= 4 * warp ||
                      roundedUp(row.count + misaligned, warp) == roundedUp(row.count, warp);
  tiling.skipped = row.count > warp / 2 && aligns ? misaligned : 0;
  const std::int64_t width = row.count + tiling.skipped;
  int left = blockBits;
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

} // namespace

void BoxList::add(int body, std::uint64_t follows, std::initializer_list<Axis> axes, bool runs) {
  TiledBox &box = boxes[size++] = {};
  std::ranges::copy(axes, box.axes);
  box.dimensions = std::max(1, static_cast<int>(axes.size()));
  box.follows = follows;
  box.tiling.body = body;
  box.axes[0].count = runs ? box.axes[0].count : 0;
  if (box.cells() == 0)
    return;
  std::fill_n(box.tiling.each, mostAxes, 1);
  shapeBlock(box);
  countBlocks(box);
  if (box.blocks >= 2 * enoughBlocks) {
    box.tiling.each[box.dimensions - 1] = std::min(box.blocks / enoughBlocks, mostEach);
    countBlocks(box);
  }
  blockCount = detail::sum(blockCount, box.blocks);
  for (const Axis &axis : axes)
    wide = wide || detail::magnitude(axis.values()) > INT32_MAX / 2;
}

void BoxList::shareStrides(std::initializer_list<std::int64_t> strides) {
  Dimension all[mostAxes] = {{{}, 0}, {{}, 0}, {{}, 0}};
  int axis = 0;
  for (const std::int64_t stride : strides) {
    Range values;
    for (int at = 0; at < size && stride != 0; ++at)
      if (boxes[at].blocks > 0 && boxes[at].dimensions == static_cast<int>(strides.size()))
        values = hull(values, boxes[at].axes[axis].values());
    all[axis++] = {values, stride};
  }
  stridesHold = stridesHold && areNested(all[0], all[1], all[2]);
}

bool BoxList::mustWait(int index) const {
  const TiledBox &box = boxes[index];
  for (int earlier = batchBegin; earlier < index && box.blocks > 0; ++earlier)
    if ((box.follows >> earlier & 1U) != 0 && boxes[earlier].blocks > 0 &&
        (!stridesHold || overlap(box, boxes[earlier])))
      return true;
  return false;
}

bool BoxList::nextBatch() {
  if (batchEnd == size) {
    batchBegin = batchEnd = 0;
    return false;
  }
  for (batchBegin = batchEnd++; batchEnd < size && !mustWait(batchEnd);)
    ++batchEnd;
  return true;
}

Grid BoxList::grid() const {
  std::int64_t count = 0;
  for (int at = batchBegin; at < batchEnd; ++at)
    count += boxes[at].blocks;
  return {{static_cast<unsigned>(count)}, {blockThreads}};
}

} // namespace looplift
