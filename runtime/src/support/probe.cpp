#include "support/probe.h"

#include <array>
#include <atomic>
#include <cerrno>
#include <pthread.h>
#include <sys/uio.h>
#include <unistd.h>

namespace looplift {
namespace {

constexpr std::size_t pagesAtOnce = 256;
constexpr int maxUnreadablePages = 1024;

constinit std::atomic<Address> heapBegin = allMemory.end;
constinit std::atomic<bool> heapHasHoles = false;

Span trustedHeap() {
  return heapHasHoles ? Span{} : Span{heapBegin, reinterpret_cast<Address>(sbrk(0))};
}

/// Asking costs a system call, as much as a small probe.
pid_t ownProcess() {
  static constinit std::atomic<pid_t> known = 0;
  static constinit std::atomic_flag isForgottenByChildren;
  if (known == 0) {
    if (!isForgottenByChildren.test_and_set())
      pthread_atfork(nullptr, nullptr, [] { known = 0; });
    known = getpid();
  }
  return known;
}

/// How many of `count` pages can be read before one cannot. Negative if the system will not say.
long leadingReadablePages(Address first, std::size_t count) {
  std::array<char, pagesAtOnce> bytes;
  std::array<iovec, pagesAtOnce> pages;
  for (std::size_t page = 0; page < count; ++page)
    pages[page] = {reinterpret_cast<void *>(first + page * pageSize), 1};
  const iovec into{bytes.data(), count};
  const long read = process_vm_readv(ownProcess(), &into, 1, pages.data(), count, 0);
  return read < 0 && errno == EFAULT ? 0 : read;
}

} // namespace

void trustHeapFrom(Address begin) { heapBegin = begin; }

void doubtPages(Span pages) {
  if (trustedHeap().overlaps(pages))
    heapHasHoles = true;
}

bool liesInHeap(Span span) { return trustedHeap().contains(span); }

bool copyIfReadable(Span span, void *into) {
  const iovec from{reinterpret_cast<void *>(span.begin), span.size()};
  const iovec to{into, span.size()};
  return process_vm_readv(ownProcess(), &to, 1, &from, 1, 0) == static_cast<long>(span.size());
}

std::optional<ByteSet> Probe::readablePart(Span span) {
  span = span & userMemory;
  if (liesInHeap(span) || readable.contains(span))
    return span;
  int unreadable = 0;
  const ByteSet unknown = ByteSet(pagesOf(span)) - readable;
  for (Span pages : unknown.spans()) {
    while (!pages.empty()) {
      const long count = leadingReadablePages(
          pages.begin, std::min(pagesAtOnce, pages.size() / pageSize + pagesAhead));
      pagesAhead = std::min(pagesAtOnce, 2 * pagesAhead);
      if (count < 0 || (count == 0 && ++unreadable > maxUnreadablePages))
        return std::nullopt;
      readable |= Span{pages.begin, pages.begin + count * pageSize};
      pages.begin += std::max(count, 1L) * pageSize;
    }
  }
  return readable & span;
}

} // namespace looplift
