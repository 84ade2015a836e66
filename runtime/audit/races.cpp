#include "races.h"

#include "backend/common.h"
#include "memory/coherence.h"
#include "support/entry.h"
#include "support/message.h"

#include <bit>

namespace looplift::audit {
namespace {

enum Kind : std::uint8_t { Load, Store, Atomic };

constexpr Address widestGranule = 16;

Kind kindOf(const Access &access, const emulator::Turn &turn) {
  if (turn.ordering == emulator::Ordering::Atomic)
    return Atomic;
  return access.stores ? Store : Load;
}

std::string ownerOf(Span bytes) {
  std::string owner = "scratch memory";
  instance<Coherence>().mirrors.forEachOverlapping(allMemory, [&](const auto &mirror) {
    if (Span::of(mirror->cells.get(), mirror->layout.size()).overlaps(bytes))
      owner = formatted("'%s'", mirror->name);
  });
  return owner;
}

[[noreturn]] void report(Span bytes, bool isShared, Kind kind, Kind earlier, bool acrossBlocks) {
  constexpr std::array does{"loads", "stores to", "adds atomically to"};
  constexpr std::array hasDone{"loaded", "stored to", "added to atomically"};
  backend::fault(
      formatted("a race: thread (%u, %u, %u) of block (%u, %u, %u) %s a cell of %s that %s has %s",
                threadIdx.x, threadIdx.y, threadIdx.z, blockIdx.x, blockIdx.y, blockIdx.z,
                does[kind], isShared ? "shared memory" : ownerOf(bytes).c_str(),
                acrossBlocks ? "another block" : "another thread of the block", hasDone[earlier]));
}

} // namespace

void Races::Page::refine(int finer) {
  std::vector<Granule> split(shadowPageSize >> finer);
  if (!granules.empty())
    for (std::size_t index = 0; index < split.size(); ++index)
      split[index] = granules[index >> (shift - finer)];
  granules = std::move(split);
  shift = finer;
}

void Races::check(const Access &access, const emulator::Turn &turn, bool isShared) {
  const Kind kind = kindOf(access, turn);
  const auto touch = [&](Granule &granule) {
    for (const Kind earlier : {Load, Store, Atomic}) {
      const auto [first, inRound] = granule[earlier];
      if (first == 0 || (earlier == kind && kind != Store))
        continue;
      const bool acrossBlocks = !isShared && first < turn.firstOfBlock;
      if (acrossBlocks || (inRound >= turn.firstOfRound && inRound != turn.number))
        report(access.bytes, isShared, kind, earlier, acrossBlocks);
    }
    Touches &own = granule[kind];
    if (own.first == 0)
      own.first = turn.number;
    if (own.firstInLatestRound < turn.firstOfRound)
      own.firstInLatestRound = turn.number;
  };
  shadow.forEachPage(access.bytes, [&](Page &page, Address offset, Address size) {
    const int widest = std::countr_zero(offset | size | widestGranule);
    if (page.granules.empty() || widest < page.shift)
      page.refine(widest);
    for (Granule &granule :
         std::span(page.granules).subspan(offset >> page.shift, size >> page.shift))
      touch(granule);
  });
}

} // namespace looplift::audit
