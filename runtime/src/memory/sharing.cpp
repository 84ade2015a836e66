#include "memory/sharing.h"

#include "memory/coherence.h"
#include "support/entry.h"
#include "support/settings.h"

namespace looplift {

void Sharing::noteMapping() {
  mappingsAreKnown = false;
  reconsider();
}

void Sharing::noteUnmapping(Span span) {
  if (mappedHull.overlaps(span))
    noteMapping();
}

void Sharing::declare(Span span) {
  if (declared.contains(span))
    return;
  declaredHull.cover(declared |= span);
  reconsider();
  instance<Coherence>().withdraw(span);
}

void Sharing::end(Span span) {
  if (!declared.overlaps(span))
    return;
  declaredHull.cover(declared = declared - span);
  reconsider();
}

void Sharing::keepOnly(Span span) {
  notKept = (notKept.empty() ? ByteSet(allMemory) : notKept) - span;
  reconsider();
  instance<Coherence>().withdraw(notKept);
}

void Sharing::keepAll() {
  notKept = {};
  reconsider();
}

ByteSet Sharing::partOf(const ByteSet &set) {
  if (settings.allShared)
    return set;
  ByteSet part = set & declared;
  part |= set & notKept;
  return part |= set & mappings().shared;
}

const Mappings &Sharing::mappings() {
  if (!mappingsAreKnown.exchange(true)) {
    known = Mappings::read();
    mappedHull.cover(known.shared);
  }
  return known;
}

} // namespace looplift
