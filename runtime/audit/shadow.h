// A value for each page of device memory that has been asked for.
#ifndef LOOPLIFT_AUDIT_SHADOW_H
#define LOOPLIFT_AUDIT_SHADOW_H

#include "support/byte_set.h"

#include <array>
#include <unordered_map>

namespace looplift::audit {

constexpr Address shadowPageSize = 1024;

template <class Page> class Shadow {
public:
  /// Calls `visit(page, offset, size)` for each page of the span.
  template <class Visit> void forEachPage(Span span, Visit visit) {
    while (!span.empty()) {
      const Address offset = span.begin % shadowPageSize;
      const Address size = std::min(span.end - span.begin, shadowPageSize - offset);
      visit(pageAt(span.begin / shadowPageSize), offset, size);
      span.begin += size;
    }
  }

  void clear() {
    for (const auto &[number, page] : pages)
      slotOf(number) = {};
    pages = Pages();
  }

private:
  using Pages = std::unordered_map<Address, Page>;
  struct Slot {
    Address number = 0;
    Page *page = nullptr;
  };

  Slot &slotOf(Address number) { return recent[number % recent.size()]; }

  [[gnu::always_inline]] Page &pageAt(Address number) {
    Slot &slot = slotOf(number);
    if (slot.number != number)
      slot = {number, &pages[number]};
    return *slot.page;
  }

  Pages pages;
  std::array<Slot, 4096> recent;
};

} // namespace looplift::audit

#endif
