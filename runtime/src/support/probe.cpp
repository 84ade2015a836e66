#include "support/probe.h"

#include <array>
#include <cerrno>
#include <sys/uio.h>
#include <unistd.h>

namespace looplift {
namespace {

constexpr std::size_t pagesAtOnce = 256;
constexpr int maxUnreadablePages = 1024;

/// How many of `count` pages can be read before one cannot. Negative if the system will not say.
long leadingReadablePages(Address first, std::size_t count) {
  std::array<char, pagesAtOnce> bytes;
  std::array<iovec, pagesAtOnce> pages;
  for (std::size_t page = 0; page < count; ++page)
    pages[page] = {reinterpret_cast<void *>(first + page * pageSize), 1};
  const iovec into{bytes.data(), count};
  const long read = process_vm_readv(getpid(), &into, 1, pages.data(), count, 0);
  return read < 0 && errno == EFAULT ? 0 : read;
}

} // namespace

bool copyIfReadable(Span span, void *into) {
  const iovec from{reinterpret_cast<void *>(span.begin), span.size()};
  const iovec to{into, span.size()};
  return process_vm_readv(getpid(), &to, 1, &from, 1, 0) == static_cast<long>(span.size());
}

std::optional<ByteSet> Probe::readablePart(Span span) {
  span = span & userMemory;
  if (readable.contains(span))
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
