#include "host/shapes.h"

#include "cost/timed_choice.h"
#include "host/process.h"
#include "host/scopes.h"
#include "memory/coherence.h"
#include "observe/statistics.h"
#include "support/entry.h"

#include <optional>

using namespace looplift;

void looplift::guardSet(const char *cause, bool writes, const ByteSet &set) {
  if (set.empty() || !anythingResident() || Entry::isInside())
    return;
  {
    const Entry entry;
    const Service service;
    std::optional<Cause> blame;
    if (cause != nullptr)
      blame.emplace(cause, Cause::Access);
    instance<Coherence>().hostReads(set);
    if (writes)
      instance<Coherence>().hostOverwrites(set);
  }
  endLostTrial();
}

void looplift::guardEverything(const char *cause, bool writes) {
  if (writes)
    looplift_end_unseen(looplift_begin_unseen(cause));
  else
    looplift_read_all(cause);
}

LOOPLIFT_SHAPE(bytes, long bytes) {
  if (address == 0 || bytes <= 0)
    return;
  if (writes != 0)
    looplift_write_for(cause, reinterpret_cast<const void *>(address), bytes, 0);
  else
    looplift_read_for(cause, reinterpret_cast<const void *>(address), bytes);
}

LOOPLIFT_SHAPE(rows, long bytes, long count, long stride) {
  // Below these, listing the rows costs more than moving the gaps.
  constexpr long leastGap = 256;
  constexpr long leastGaps = 16384;
  if (address == 0 || bytes <= 0 || count <= 0)
    return;
  if (stride < 0) {
    address += (count - 1) * stride;
    stride = -stride;
  }
  const long gap = stride - bytes;
  if (gap < std::max(bytes, leastGap) || gap * (count - 1) < leastGaps) {
    looplift_shape_bytes(cause, writes, address, (count - 1) * stride + bytes);
    return;
  }
  ByteSetBuilder rows;
  rows.reserve(count);
  for (long row = 0; row < count; ++row)
    rows.add(Span::of(reinterpret_cast<const void *>(address + row * stride), bytes));
  guardSet(cause, writes != 0, rows.finish());
}
