#include "memory/mirror.h"

#include "observe/statistics.h"

#include <bit>

namespace looplift {
namespace {

/// So many bytes can go to or from a transposed mirror word by word.
constexpr std::size_t fewBytes = 65536;

std::vector<backend::Piece> piecesOf(Mirror &mirror, const ByteSet &set,
                                     bool withSnapshots = false) {
  std::vector<backend::Piece> pieces;
  mirror.appendPieces(set, pieces, withSnapshots);
  return pieces;
}

/// Both lists cover the same host bytes in ascending order, but may be cut differently.
std::vector<backend::Move> movesBetween(const std::vector<backend::Piece> &from,
                                        const std::vector<backend::Piece> &to) {
  std::vector<backend::Move> moves;
  moves.reserve(from.size());
  auto target = to.begin();
  for (const backend::Piece &source : from)
    for (std::size_t done = 0; done < source.size;) {
      const std::size_t offset = source.host + done - target->host;
      const std::size_t size = std::min(source.size - done, target->size - offset);
      moves.push_back({source.device + done, target->device + offset, size});
      done += size;
      target += offset + size == target->size ? 1 : 0;
    }
  return moves;
}

} // namespace

void Mirror::uploadStarts() {
  if (!layout.packing)
    return;
  const std::span table(layout.packing->starts);
  const Transfer transfer(Transfer::ToDevice, name, table.size_bytes());
  const backend::Piece piece{reinterpret_cast<char *>(table.data()), starts.get(),
                             table.size_bytes()};
  backend::upload({&piece, 1});
}

void Mirror::appendPieces(const ByteSet &set, std::vector<backend::Piece> &pieces,
                          bool withSnapshots) {
  if (form.isTransposed() && set.bytes() > fewBytes)
    restoreOrder();
  pieces.reserve(std::bit_ceil(pieces.size() + set.spans().size()));
  layout.forEachPlace(set, [&](Span span, std::int64_t offset) {
    form.forEachRun(
        offset, span.size(), [&](std::size_t done, std::int64_t place, std::size_t size) {
          pieces.push_back({reinterpret_cast<char *>(span.begin + done), cells.get() + place, size,
                            withSnapshots ? &snapshots[offset + done] : nullptr});
        });
  });
}

void Mirror::noteChange() {
  static std::uint64_t changes = 0;
  version = ++changes;
}

void Mirror::preferStructOfArrays(StructShape shape, std::int64_t origin) {
  form.prefer(shape, origin, static_cast<std::int64_t>(layout.size()),
              valid.empty() ? nullptr : cells.get());
}

void Mirror::restoreOrder() {
  if (form.isTransposed())
    form.restore(cells.get());
}

ByteSet Mirror::snapshotted(const ByteSet &set) const {
  return careful ? set : certain.lacking(set, 0);
}

void Mirror::writeBack(const ByteSet &set) {
  if (!dirty.overlaps(set.hull()))
    return;
  const ByteSet newer = dirty.within(set);
  if (newer.empty())
    return;
  const ByteSet doubtful = snapshotted(newer);
  const Transfer transfer(Transfer::ToHost, name, newer.bytes());
  if (const ByteSet plain = newer - doubtful; !plain.empty())
    backend::download(piecesOf(*this, plain));
  if (!doubtful.empty())
    backend::download(piecesOf(*this, doubtful, true));
  dirty.remove(set);
}

void Mirror::invalidate(const ByteSet &set) {
  dirty.remove(set);
  valid.remove(set);
}

void Mirror::saveSnapshots(const ByteSet &set) {
  const ByteSet doubtful = snapshotted(set);
  if (doubtful.empty())
    return;
  const Transfer transfer(Transfer::ToHost, name, doubtful.bytes());
  backend::takeSnapshots(piecesOf(*this, doubtful, true));
}

void Mirror::absorb(Mirror &other) {
  noteChange();
  const ByteSet newer = other.dirty.within(allMemory);
  other.writeBack(careful ? newer : other.snapshotted(newer));
  // A byte that is valid in both is dirty in neither. What this one knows of it stays as it is.
  const ByteSet held = valid.lacking(other.valid.within(allMemory), 0);
  backend::copy(movesBetween(piecesOf(other, held), piecesOf(*this, held)));
  certain.remove(held);
  certain.add(other.certain.within(held));
  valid.add(held);
  dirty.add(other.dirty.within(allMemory));
  growths = std::max(growths, other.growths);
}

} // namespace looplift
