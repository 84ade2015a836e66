// Finds out, without faulting, which addresses can be read.
//   if (k < layer) b[k] *= weight[k];       // weight may end at a page that is not mapped
// The kernel is asked page by page, except about the heap below the program break. Answers are kept
// only as long as the Probe.
#ifndef LOOPLIFT_SUPPORT_PROBE_H
#define LOOPLIFT_SUPPORT_PROBE_H

#include "support/byte_set.h"

#include <optional>

namespace looplift {

/// No larger than any page.
constexpr Address pageSize = 4096;

inline Span pagesOf(Span span) {
  return {span.begin & -pageSize, (span.end + pageSize - 1) & -pageSize};
}

/// Where a program's objects can lie.
constexpr Span userMemory{pageSize, Address{1} << 56};

/// False if some of the bytes cannot be read, or if the system will not say.
bool copyIfReadable(Span span, void *into);

/// All from there up to the program break can be read, for as long as doubtPages() hears of each
/// change to a mapping.
void trustHeapFrom(Address begin);
void doubtPages(Span pages);
/// True only if it can be read. Needs no system call.
bool liesInHeap(Span span);

class Probe {
public:
  /// Nothing if the system will not say, or if so much is unmapped that asking takes too long.
  std::optional<ByteSet> readablePart(Span span);

private:
  ByteSet readable;
  /// Rows tend to follow each other, so more pages are asked about than are needed.
  std::size_t pagesAhead = 8;
};

} // namespace looplift

#endif
