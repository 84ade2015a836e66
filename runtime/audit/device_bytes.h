// Which bytes of the device matter to kernels, and which have missed a store of the host's.
//   for (i...) sum += p[i].mass;       p[3].hits++;
// The device holds all of `p`, but the store needs no guard while no kernel touches `hits`, and no
// fetch overwrites it. So such a store is only noted, and is a fault once one of those happens.
#ifndef LOOPLIFT_AUDIT_DEVICE_BYTES_H
#define LOOPLIFT_AUDIT_DEVICE_BYTES_H

#include "access.h"
#include "shadow.h"

#include <map>

namespace looplift::audit {

/// Spans are of device memory. Needs the runtime's lock.
class DeviceBytes {
public:
  struct MissedStore {
    const char *array;
    const void *code;
  };

  /// False only for bytes that are not the device's.
  [[nodiscard]] bool mayHold(Span span) const { return hull.contains(span); }
  /// Whether a kernel has touched one of the bytes since they were put there.
  bool anyUsed(Span span) { return anyAtLeast(span, Used); }
  /// Whether a kernel has stored to one since they were last fetched, even the value that it had.
  bool anyStored(Span span) { return anyAtLeast(span, Stored); }

  void noteMissed(Span span, MissedStore store);
  void noteReplaced(Span span);
  void noteStored(Span span) { mark(span, Stored); }
  /// These two end the program if a byte has missed a store.
  void noteLoaded(Span span);
  void noteFetched(Span span);

private:
  enum State : std::uint8_t { Untouched, Used, Stored };
  using Page = std::array<State, shadowPageSize>;

  bool anyAtLeast(Span span, State least);
  void mark(Span span, State state);
  void change(Span span, State from, State to);
  void requireCurrent(Span span, const char *consequence);

  Span hull;
  Shadow<Page> shadow;
  /// By byte.
  std::map<Address, MissedStore> missed;
};

} // namespace looplift::audit

#endif
