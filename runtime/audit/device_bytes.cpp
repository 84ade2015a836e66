#include "device_bytes.h"

#include "places.h"
#include "support/message.h"

namespace looplift::audit {

bool DeviceBytes::anyAtLeast(Span span, State least) {
  bool found = false;
  shadow.forEachPage(span, [&](const Page &page, Address offset, Address size) {
    found = found || std::ranges::max(std::span(page).subspan(offset, size)) >= least;
  });
  return found;
}

void DeviceBytes::noteMissed(Span span, MissedStore store) {
  for (Address byte = span.begin; byte < span.end; ++byte)
    missed[byte] = store;
}

void DeviceBytes::noteReplaced(Span span) {
  hull = hullOf(hull, span);
  mark(span, Untouched);
}

void DeviceBytes::noteLoaded(Span span) {
  if (!missed.empty())
    requireCurrent(span, "a kernel then loads the old value");
  change(span, Untouched, Used);
}

void DeviceBytes::noteFetched(Span span) {
  requireCurrent(span, "a fetch then undoes the store");
  change(span, Stored, Used);
}

void DeviceBytes::mark(Span span, State state) {
  shadow.forEachPage(span, [&](Page &page, Address offset, Address size) {
    std::fill_n(page.begin() + offset, size, state);
  });
  if (!missed.empty())
    missed.erase(missed.lower_bound(span.begin), missed.lower_bound(span.end));
}

void DeviceBytes::change(Span span, State from, State to) {
  shadow.forEachPage(span, [&](Page &page, Address offset, Address size) {
    for (State &state : std::span(page).subspan(offset, size))
      state = state == from ? to : state;
  });
}

void DeviceBytes::requireCurrent(Span span, const char *consequence) {
  const auto first = missed.lower_bound(span.begin);
  if (first == missed.end() || first->first >= span.end)
    return;
  const MissedStore &store = first->second;
  die(formatted("a guard is missing at %s: the host stores to '%s', and %s",
                placeOf(store.code).c_str(), store.array, consequence));
}

} // namespace looplift::audit
