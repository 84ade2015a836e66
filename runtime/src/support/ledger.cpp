#include "support/ledger.h"

#include "support/disturbances.h"

#include <atomic>
#include <utility>

namespace looplift {
namespace {

/// More separate removals than this are made in the base.
constexpr std::size_t maxRemovals = 512;

} // namespace

Ledger::Ticket Ledger::newStamp() {
  static std::atomic<Ticket> last = 0;
  return ++last;
}

Address Ledger::firstFrom(Address address) const {
  while (true) {
    const auto spans = base.spansAfter(address);
    if (spans.empty())
      return allMemory.end;
    address = std::max(address, spans.front().begin);
    const auto holes = removed.spansAfter(address);
    if (holes.empty() || holes.front().begin > address)
      return address;
    address = holes.front().end;
  }
}

Address Ledger::lastBefore(Address address) const {
  while (true) {
    const auto spans = base.spansBefore(address);
    if (spans.empty())
      return 0;
    address = std::min(address, spans.back().end);
    const auto holes = removed.spansBefore(address);
    if (holes.empty() || holes.back().end < address)
      return address;
    address = holes.back().begin;
  }
}

bool Ledger::overlaps(const ByteSet &set) const {
  if (!overlaps(set.hull()))
    return false;
  return removed.empty() ? base.overlaps(set) : !within(set).empty();
}

ByteSet Ledger::lacking(const ByteSet &set, Ticket ticket) const {
  ByteSet absent = removed & set;
  if (ticket != stamp)
    absent |= set - base;
  return absent;
}

bool Ledger::holds(const ByteSet &set, Ticket &ticket) const {
  if (!set.empty() && !lacking(set, ticket).empty())
    return false;
  ticket = stamp;
  return true;
}

ByteSet Ledger::add(const ByteSet &set, Ticket &ticket) {
  ByteSet absent = lacking(set, ticket);
  if (ticket != stamp && !base.contains(set)) {
    fold();
    base |= set;
  } else if (!absent.empty()) {
    const ByteSet stillRemoved = (removed & base) - absent;
    removed = {};
    remove(stillRemoved);
  }
  ticket = stamp;
  return absent;
}

void Ledger::add(const ByteSet &set) {
  Ticket none = 0;
  add(set, none);
}

void Ledger::remove(const ByteSet &set) {
  if (!overlaps(set.hull()))
    return;
  ++disturbances;
  if (set.contains(base)) {
    removed = allMemory;
  } else if (set.spans().size() > maxRemovals) {
    removed |= set;
  } else {
    for (const Span span : set.spans())
      if (overlaps(span))
        removed |= gapAround(span);
  }
  if (removed.spans().size() > maxRemovals)
    fold();
}

void Ledger::fold() {
  if (removed.empty())
    return;
  base = base - std::exchange(removed, {});
  stamp = newStamp();
}

} // namespace looplift
