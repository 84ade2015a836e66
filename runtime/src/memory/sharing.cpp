#include "memory/sharing.h"

#include "memory/coherence.h"
#include "support/entry.h"
#include "support/settings.h"

namespace looplift {

void Sharing::declare(Span span) {
  if (declared.contains(span))
    return;
  declared |= span;
  noteChange();
  instance<Coherence>().withdraw(span);
}

void Sharing::end(Span span) {
  if (!declared.overlaps(span))
    return;
  declared = declared - span;
  noteChange();
}

ByteSet Sharing::partOf(const ByteSet &set) { return settings.allShared ? set : set & declared; }

void Sharing::noteChange() {
  declaredBegin = declared.hull().begin;
  declaredEnd = declared.hull().end;
  reconsider();
}

} // namespace looplift
