#include "launch/binding.h"

#include "host/guards.h"
#include "launch/placement.h"
#include "launch/reasons.h"
#include "support/probe.h"
#include "support/settings.h"

#include <new>
#include <utility>

namespace looplift {
namespace {

/// Placing one view can move another. They settle within a round or two.
constexpr int maxRounds = 6;
constexpr std::size_t piecesAtOnce = 50000;
constexpr double snapshotAllowance = 64 << 20;

/// Returns the bytes that were not there.
ByteSet enter(Ledger &ledger, const ByteSet &set, Ledger::Ticket &ticket) {
  if (set.empty() || ledger.stillHolds(ticket))
    return {};
  ByteSet added = ledger.add(set, ticket);
  if (!added.empty())
    Coherence::noteGrowth();
  return added;
}

/// A Possible byte that was readable when the view was walked may have been unmapped since.
ByteSet stillReadable(const ByteSet &missing, const View &view) {
  if (view.fresh || !view.footprint.hasPossible)
    return missing;
  const ByteSet doubtful = missing - view.footprint.certain;
  Probe probe;
  ByteSetBuilder lost;
  for (const Span span : doubtful.spans())
    for (const ByteSet gone = ByteSet(span) - probe.readablePart(span).value_or(span);
         const Span part : gone.spans())
      lost.add(part);
  return missing - lost.finish();
}

bool hasDoubtfulWrites(View &view) {
  return !view.mirror->certain.holds(view.doubtfulWrites, view.tickets.doubtful);
}

bool mostlyNeedSnapshots(const ByteSet &bytes, const View &view) {
  return view.mirror->snapshots &&
         2 * view.mirror->snapshotted(bytes & view.footprint.written).bytes() >= bytes.bytes();
}

void upload(std::vector<backend::Piece> &pieces, std::vector<const char *> &arrays) {
  if (pieces.empty())
    return;
  std::size_t bytes = 0;
  for (const backend::Piece &piece : pieces)
    bytes += piece.size;
  const Transfer transfer(Transfer::ToDevice, nullptr, bytes);
  for (const char *array : arrays)
    transfer.addArray(array);
  backend::upload(pieces);
  pieces.clear();
  arrays.clear();
}

} // namespace

const char *Binding::place(std::span<Operand *const> operands) {
  newlyStale.clear();
  views.clear();
  bool settled = true;
  for (const Operand *operand : operands) {
    View &view = *operand->view;
    if (view.footprint.all.empty() || !operand->needsMirror)
      continue;
    views.push_back(&view);
    view.name = operand->name;
    if (view.isPlaced())
      coherence.use(*view.mirror);
    else
      settled = false;
  }
  for (int round = 0; !settled; ++round) {
    if (round == maxRounds)
      return reason::overlap;
    for (View *view : views)
      if (const char *failure = view->isPlaced() ? nullptr : looplift::place(*view, view->name))
        return failure;
    settled = std::ranges::all_of(views, &View::isPlaced);
  }
  return nullptr;
}

bool Binding::provideSnapshots(View &view) {
  Mirror &mirror = *view.mirror;
  const Footprint &footprint = view.footprint;
  if (footprint.written.empty())
    return true;
  if (!mirror.careful && ((mirror.thread != 0 && !footprint.storesAll) ||
                          footprint.written.overlaps(bytesBeingReceived()) ||
                          footprint.written.overlaps(view.shared))) {
    mirror.writeBack(allMemory);
    mirror.careful = true;
  }
  if (mirror.snapshots || (!mirror.careful && !hasDoubtfulWrites(view)))
    return true;
  mirror.snapshots.reset(new (std::nothrow) char[view.mirrorSize]);
  return mirror.snapshots != nullptr;
}

bool Binding::provideSnapshots() {
  return std::ranges::all_of(views, [&](View *view) { return provideSnapshots(*view); });
}

bool Binding::wantsLargeSnapshots() const {
  double bytes = 0;
  for (View *view : views)
    if (!view->mirror->snapshots && !view->mirror->careful && view->mirror->thread == 0 &&
        hasDoubtfulWrites(*view))
      bytes += view->mirror->layout.size();
  if (bytes == 0)
    return false;
  coherence.mirrors.forEachOverlapping(allMemory, [&](const auto &mirror) {
    bytes += mirror->snapshots ? mirror->layout.size() : 0;
  });
  return settings.eager || bytes > snapshotAllowance;
}

/// Bytes that were mirrored while they were only Possible may have been free memory then, which the
/// C library has since filled. They are uploaded again.
void Binding::confirmCertain(View &view) {
  Mirror &mirror = *view.mirror;
  // A search that succeeds says nothing of the bytes past its match.
  if (mirror.certain.stillHolds(view.tickets.certain) ||
      (view.request.exits == Exits::Sought && view.footprint.written.empty()))
    return;
  const ByteSet confirmed = mirror.certain.lacking(view.footprint.certain, view.tickets.certain);
  if (view.request.exits != Exits::None)
    presumed |= confirmed;
  if (mirror.valid.overlaps(confirmed)) {
    mirror.writeBack(confirmed);
    mirror.valid.remove(confirmed);
  }
  enter(mirror.certain, view.footprint.certain, view.tickets.certain);
}

ByteSet Binding::takeMissing(View &view) {
  Mirror &mirror = *view.mirror;
  ByteSet missing = enter(mirror.valid, view.footprint.needed, view.tickets.needed);
  if (mirror.careful)
    missing |= enter(mirror.valid, view.footprint.overwritten, view.tickets.overwritten);
  return missing;
}

bool Binding::canSupply() const {
  Probe probe;
  for (const View *view : views) {
    const Mirror &mirror = *view->mirror;
    const ByteSet missing =
        mirror.careful ? mirror.valid.lacking(view->footprint.all, 0)
                       : mirror.valid.lacking(view->footprint.needed, view->tickets.needed);
    for (const ByteSet unknown = mirror.certain.lacking(missing, 0);
         const Span span : unknown.spans())
      if (probe.readablePart(span) != ByteSet(span))
        return false;
  }
  return true;
}

bool Binding::supply(bool mayBeUndone) {
  for (View *view : views) {
    confirmCertain(*view);
    // An undo needs what commit() would make another mirror drop.
    if (mayBeUndone)
      coherence.hostReads(
          view->mirror->dirty.lacking(view->footprint.written, view->tickets.written));
  }
  std::vector<backend::Piece> pieces;
  std::vector<const char *> arrays;
  std::vector<std::pair<const Mirror *, ByteSet>> saved;
  bool fetchedInVain = false;
  for (View *view : views) {
    view->mirror->readAhead = {};
    const ByteSet missing = takeMissing(*view);
    if (missing.empty())
      continue;
    if (view->footprint.hasPossible && coherence.anyDirty(missing - view->footprint.certain))
      fetchedInVain = true;
    coherence.hostReads(missing);
    view->mirror->noteChange();
    arrays.push_back(view->name);
    const ByteSet sent = stillReadable(missing, *view);
    const bool saves = mostlyNeedSnapshots(sent, *view);
    view->mirror->appendPieces(sent, pieces, saves);
    if (saves)
      saved.emplace_back(view->mirror.get(), sent);
    // A later view may change a transposed mirror's form.
    if (pieces.size() >= piecesAtOnce || view->mirror->form.isTransposed())
      upload(pieces, arrays);
  }
  upload(pieces, arrays);
  for (const View *view : views) {
    Mirror &mirror = *view->mirror;
    if (!mirror.snapshots)
      continue;
    ByteSet clean = mirror.dirty.lacking(view->footprint.written, view->tickets.written);
    for (const auto &[other, bytes] : saved)
      if (other == &mirror)
        clean = clean - bytes;
    mirror.saveSnapshots(clean);
  }
  return fetchedInVain;
}

void Binding::commit() {
  for (View *view : views) {
    Mirror &mirror = *view->mirror;

    enter(mirror.valid, view->footprint.overwritten, view->tickets.overwritten);
    const ByteSet dirtied = enter(mirror.dirty, view->footprint.written, view->tickets.written);
    if (dirtied.empty())
      continue;

    coherence.mirrors.forEachOverlapping(dirtied.hull(), [&](const auto &other) {
      if (other.get() != &mirror)
        other->invalidate(dirtied);
    });
    coherence.contents.outdate(dirtied);
    if (backend::isEmulator)
      newlyStale.emplace_back(view, dirtied - mirror.snapshotted(dirtied));
  }
}

void Binding::retract() {
  if (!presumed.empty())
    coherence.withdraw(std::exchange(presumed, {}));
}

void Binding::conclude() {
  presumed = {};
  for (const auto &[view, cells] : newlyStale) {
    std::vector<backend::Piece> pieces;
    view->mirror->appendPieces(cells, pieces);
    backend::markStale(pieces, view->request.unit);
  }
  if (const ByteSet &received = bytesBeingReceived(); !received.empty())
    coherence.withdraw(received);
}

} // namespace looplift
