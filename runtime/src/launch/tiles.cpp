// Cuts boxes into the blocks of the tiled kernels.
#include "looplift/templates/tiles.h"

#include "launch/deferred.h"
#include "launch/shapes.h"
#include "support/entry.h"

#include <algorithm>

namespace looplift {
namespace {

/// With fewer, one cell a thread finishes sooner.
constexpr std::int64_t fewestTilesOfProcessor = 128;
/// A larger kernel takes longer than the host needs for one more launch.
constexpr std::int64_t mostCarryingBlocksOfProcessor = 8;
/// About what a heavy kernel's threads work on at once, and a box too large for the cache.
constexpr std::int64_t cellsInFlight = 200000;
constexpr std::int64_t fewestPrefetchedCells = 8 * cellsInFlight;

/// Lanes along x: as many as waste little more than the fewest would.
int bitsAlongRow(std::int64_t tiles) {
  constexpr int fewest = 3;
  const auto lanes = [&](int bits) { return roundedUp(tiles, std::int64_t{1} << bits) << bits; };
  int bits = std::min(bitsFor(tiles), warpBits);
  while (bits > fewest && 8 * lanes(bits) > 9 * lanes(fewest))
    --bits;
  return bits;
}

/// Returns the number of blocks.
std::int64_t cut(TileEntry &entry, TileShape shape) {
  const Volume &box = entry.box;
  const auto tilesFrom = [&](int start) { return roundedUp(box.last[0] - start + 1, shape.width); };
  entry.startX = box.first[0] & -shape.width;
  const int bits = bitsAlongRow(tilesFrom(entry.startX));
  const auto blocksFrom = [&](int start) { return roundedUp(tilesFrom(start), 1 << bits); };
  if (const int aligned = box.first[0] & -(shape.width << std::min(bits, warpBits - 1));
      blocksFrom(aligned) == blocksFrom(entry.startX))
    entry.startX = aligned;
  const std::int64_t tiles[] = {tilesFrom(entry.startX), box.count(1),
                                roundedUp(box.count(2), shape.depth)};
  entry.bits[1] = std::min({bitsFor(tiles[1]), tileThreadBits - bits});
  entry.bits[2] = std::min(bitsFor(tiles[2]), tileThreadBits - bits - entry.bits[1]);
  entry.bits[0] = tileThreadBits - entry.bits[1] - entry.bits[2];
  const std::int64_t plane = box.count(0) * box.count(1);
  entry.ahead = plane * box.count(2) < fewestPrefetchedCells
                    ? 0
                    : static_cast<int>(roundedUp(cellsInFlight, plane));
  std::int64_t blocks = 1;
  for (int axis = 0; axis < mostAxes; ++axis) {
    const std::int64_t count = roundedUp(tiles[axis], 1 << entry.bits[axis]);
    if (axis + 1 < mostAxes)
      entry.blocks[axis] = divisorFor(count);
    blocks *= count;
  }
  return blocks;
}

} // namespace

bool TileList::arrange(const Launch &launch, const BoxList &boxes, const TileShape *shapes,
                       int capacity, unsigned *firstBlock, TileEntry *entries) {
  if (arranged == boxes.batchKey())
    return usable;
  arranged = boxes.batchKey();
  usable = true;
  std::int64_t blocks = 0;
  std::int64_t tiles = 0;
  for (int at = 0; at < capacity; ++at) {
    firstBlock[at] = static_cast<unsigned>(blocks);
    const TiledBox *box = boxes.inBatch(at);
    if (box == nullptr || box->blocks == 0)
      continue;
    const TileShape shape = shapes[box - &boxes[0]];
    entries[at].box = box->volume;
    entries[at].body = shape.body;
    blocks += cut(entries[at], shape);
    tiles += box->cells() / (shape.width * shape.depth);
    usable = usable && entries[at].box.count(2) >= shape.depth;
  }
  blockCount = static_cast<unsigned>(blocks);
  usable = usable && blocks <= INT32_MAX &&
           (launch.eager() || tiles >= fewestTilesOfProcessor * launch.device().processors);
  return usable;
}

bool TileList::carries(const Launch &launch, const BoxList &boxes, BoxList &next) const {
  const bool pays = blockCount <= mostCarryingBlocksOfProcessor * launch.device().processors;
  // A pipeline may take the place of a kernel that is held.
  if (!boxes.isLastBatch() || blockCount == 0 || next.blocks() == 0 || !(pays || launch.eager()) ||
      instance<DeferredLaunches>().isWithinStep())
    return false;
  next.skipBatches();
  return true;
}

} // namespace looplift
