#include "host_accesses.h"

#include "backend/common.h"
#include "device_bytes.h"
#include "memory/coherence.h"
#include "places.h"
#include "support/entry.h"
#include "support/message.h"

#include <cstring>

namespace looplift::audit {
namespace {

/// Where one instruction's accesses need no second look in this epoch.
struct ClearSpan {
  std::uint64_t epoch = 0;
  Span span;
};

constexpr std::size_t clearSpanCount = 251;
constinit thread_local ClearSpan clearSpans[2][clearSpanCount];

[[noreturn]] void report(const Access &access, const std::string &what) {
  die(formatted("a guard is missing at %s: the host %s", placeAndCallersOf(access.code).c_str(),
                what.c_str()));
}

std::vector<backend::Piece> piecesOf(Mirror &mirror, const ByteSet &set) {
  std::vector<backend::Piece> pieces;
  mirror.appendPieces(set, pieces, mirror.snapshots != nullptr);
  return pieces;
}

/// Whether a kernel has stored to one of the bytes, or a fetch would change it. Neither need be
/// true of a dirty byte, as where a box covers more than its kernel writes.
bool anyStale(Mirror &mirror, const ByteSet &dirty) {
  if (dirty.empty())
    return false;
  backend::catchUp();
  const ByteSet snapshotted = mirror.snapshotted(dirty);
  const auto differsFromHost = [](const backend::Piece &piece) {
    return std::memcmp(piece.device, piece.host, piece.size) != 0;
  };
  const auto differsFromSnapshot = [](const backend::Piece &piece) {
    return std::memcmp(piece.device, piece.snapshot, piece.size) != 0;
  };
  const auto isStored = [](const backend::Piece &piece) {
    return instance<DeviceBytes>().anyStored(Span::of(piece.device, piece.size));
  };
  return std::ranges::any_of(piecesOf(mirror, dirty), isStored) ||
         std::ranges::any_of(piecesOf(mirror, dirty - snapshotted), differsFromHost) ||
         std::ranges::any_of(piecesOf(mirror, snapshotted), differsFromSnapshot);
}

void checkLoad(const Access &access, Mirror &mirror) {
  if (anyStale(mirror, mirror.dirty.within(access.bytes)))
    report(access, formatted("loads from '%s', which the device owns", mirror.name));
}

void checkStore(const Access &access, Mirror &mirror) {
  const ByteSet dirty = mirror.dirty.within(access.bytes);
  if (mirror.snapshotted(dirty) != dirty || anyStale(mirror, dirty))
    report(access, formatted("stores to '%s', and a fetch would undo that", mirror.name));
  backend::catchUp();
  auto &bytes = instance<DeviceBytes>();
  for (const backend::Piece &piece : piecesOf(mirror, mirror.valid.within(access.bytes))) {
    const Span copy = Span::of(piece.device, piece.size);
    if (bytes.anyUsed(copy))
      report(access, formatted("stores to '%s', whose copy kernels use", mirror.name));
    bytes.noteMissed(copy, {mirror.name, access.code});
  }
}

/// Returns a span round the access in which others of its kind are harmless. It may be empty.
Span examine(const Access &access) {
  auto &coherence = instance<Coherence>();
  coherence.hostReads({}); // This forgets the blocks that have been freed.
  Span clear = allMemory;
  const auto meets = [&](const Ledger &ledger) {
    const bool overlaps = ledger.overlaps(access.bytes);
    clear = overlaps ? Span{} : clear & ledger.gapAround(access.bytes);
    return overlaps;
  };
  const Span alone = coherence.mirrors.forEachOverlapping(access.bytes, [&](const auto &mirror) {
    if (meets(access.stores ? mirror->valid : mirror->dirty))
      (access.stores ? checkStore : checkLoad)(access, *mirror);
  });
  if (access.stores && meets(coherence.contents.bytes()) && coherence.contents.covers(access.bytes))
    report(access, "stores to a pointer or a subscript that the runtime has read and remembers");
  return clear & alone;
}

} // namespace

void checkHostAccess(const Access &access) {
  ClearSpan &known =
      clearSpans[access.stores][reinterpret_cast<Address>(access.code) % clearSpanCount];
  if (known.epoch == Coherence::epoch() && known.span.contains(access.bytes))
    return;
  const Entry entry;
  known.span = examine(access);
  known.epoch = Coherence::epoch();
}

} // namespace looplift::audit
