#include "support/blocks.h"

#include "support/probe.h"

namespace looplift {
namespace {

/// In front of each block. The size takes this in, and the last bits of it are flags.
struct BlockHeader {
  static constexpr Address followsUsed = 1;
  static constexpr Address isMapped = 2;
  static constexpr Address flags = 7;

  /// The end of the block before it, or for a block with pages of its own, what it skips of them.
  Address before = 0;
  Address word = 0;

  static BlockHeader of(Address start) {
    BlockHeader header;
    return copyIfReadable({start - sizeof header, start}, &header) ? header : BlockHeader();
  }
  [[nodiscard]] Address size() const { return word & ~flags; }
  [[nodiscard]] bool isPlausible() const {
    constexpr Address largest = Address{1} << 44;
    return size() > 0 && size() % sizeof(BlockHeader) == 0 && size() < largest;
  }
};

} // namespace

Span likelyBlockAt(Address start) {
  if (start % sizeof(BlockHeader) != 0 || !userMemory.contains({start, start}))
    return {};
  const BlockHeader header = BlockHeader::of(start);
  if (!header.isPlausible())
    return {};
  const Address next = start + header.size();
  if ((header.word & BlockHeader::isMapped) != 0) {
    const Span pages{start - sizeof header - header.before, next - sizeof header};
    return header.before < start && pagesOf(pages) == pages ? Span{start, pages.end} : Span{};
  }
  const BlockHeader after = BlockHeader::of(next);
  return after.isPlausible() && (after.word & BlockHeader::followsUsed) != 0
             ? Span{start, next - sizeof header.word}
             : Span{};
}

Span readableRound(Span core, Span wanted) {
  constexpr Address stride = 256 * pageSize;
  Probe probe;
  while (core.end < wanted.end) {
    const ByteSet part =
        probe.readablePart({core.end, std::min(core.end + stride, wanted.end)}).value_or(ByteSet());
    if (part.empty() || part.hull().begin != core.end)
      break;
    core.end = part.spans().front().end;
  }
  while (core.begin > wanted.begin) {
    const Address from = core.begin - std::min(stride, core.begin - wanted.begin);
    const ByteSet part = probe.readablePart({from, core.begin}).value_or(ByteSet());
    if (part.empty() || part.hull().end != core.begin)
      break;
    core.begin = part.spans().back().begin;
  }
  return core;
}

} // namespace looplift
