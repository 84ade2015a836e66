// A large set of bytes from which small pieces keep being taken and put back.
//   for (n...) { step(ez); printf("%g", ez[8][3][27]); }
// Each step adds the same 100,000 rows to the set that is newer on the device, and the probe takes
// one cell out. Removals are kept aside, so both cost only what has changed.
#ifndef LOOPLIFT_SUPPORT_LEDGER_H
#define LOOPLIFT_SUPPORT_LEDGER_H

#include "support/byte_set.h"

namespace looplift {

class Ledger {
public:
  /// Remembers, for one set, that it was added before. Zero at first.
  using Ticket = std::uint64_t;

  [[nodiscard]] bool empty() const { return firstFrom(0) == allMemory.end; }
  [[nodiscard]] bool overlaps(Span span) const {
    return base.hull().overlaps(span) && firstFrom(span.begin) < span.end;
  }
  [[nodiscard]] bool overlaps(const ByteSet &set) const;
  /// `span`, widened on each side up to the nearest byte that is here.
  [[nodiscard]] Span gapAround(Span span) const {
    return {lastBefore(span.begin), firstFrom(span.end)};
  }
  [[nodiscard]] ByteSet within(const ByteSet &set) const { return (base & set) - removed; }

  /// True only if the ticket's set is all here. Takes constant time.
  [[nodiscard]] bool stillHolds(Ticket ticket) const { return ticket == stamp && removed.empty(); }
  [[nodiscard]] ByteSet lacking(const ByteSet &set, Ticket ticket) const;
  bool holds(const ByteSet &set, Ticket &ticket) const;
  /// Returns the bytes that were not here.
  ByteSet add(const ByteSet &set, Ticket &ticket);
  void add(const ByteSet &set);
  void remove(const ByteSet &set);

private:
  [[nodiscard]] Address firstFrom(Address address) const;
  [[nodiscard]] Address lastBefore(Address address) const;
  void fold();
  static Ticket newStamp();

  ByteSet base;
  /// Each span is widened over the gaps of `base` beside it, so that rows taken one by one join up.
  ByteSet removed;
  /// Changes whenever `base` shrinks.
  Ticket stamp = newStamp();
};

} // namespace looplift

#endif
