// The calls that put other pages at an address, or change what may be done with them.
//   mmap(window, size, PROT_READ, MAP_SHARED | MAP_FIXED, file, frame * size);
#include "host/guards.h"
#include "host/ownership.h"
#include "host/scopes.h"
#include "memory/sharing.h"
#include "support/probe.h"

#include <sys/mman.h>
#include <sys/shm.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace looplift {
namespace {

Span wholePages(const void *address, std::size_t size) {
  const Address page = getpagesize();
  return Span::of(address, (size + page - 1) & -page);
}

/// The call may fail, or keep the contents, so the host gets them first.
void giveUpPages(const void *address, std::size_t size) {
  const Span pages = wholePages(address, size);
  if (!Entry::isInside())
    doubtPages(pages);
  if (!hookMatters())
    return;
  const Entry entry;
  instance<Coherence>().hostReads(pages);
  instance<Coherence>().release(pages);
}

/// CUDA's mappings hold none of the program's arrays.
void noteMapping() {
  if (!Entry::isInside())
    Sharing::noteMapping();
}

void *onMmap(void *(*real)(void *, std::size_t, int, int, int, off_t), void *address,
             std::size_t size, int protection, int flags, int file, off_t offset) {
  if ((flags & MAP_FIXED) != 0)
    giveUpPages(address, size);
  void *mapped = real(address, size, protection, flags, file, offset);
  if (mapped == MAP_FAILED)
    return mapped;
  // A box that is too wide may have mirrored a block that lay here.
  if (hookMatters())
    releaseBytes(wholePages(mapped, size));
  if ((flags & (MAP_SHARED | MAP_FIXED | MAP_ANONYMOUS)) != MAP_ANONYMOUS)
    noteMapping();
  return mapped;
}

int onMunmap(int (*real)(void *, std::size_t), void *address, std::size_t size) {
  giveUpPages(address, size);
  const int status = real(address, size);
  if (status != 0 || Entry::isInside())
    return status;
  if (looplift_scopes > 0)
    releaseBytes(wholePages(address, size));
  Sharing::noteUnmapping(wholePages(address, size));
  return 0;
}

void *onMremap(void *(*real)(void *, std::size_t, std::size_t, int, void *), void *address,
               std::size_t size, std::size_t newSize, int flags, void *newAddress) {
  giveUpPages(address, size);
  if ((flags & MREMAP_FIXED) != 0)
    giveUpPages(newAddress, newSize);
  void *mapped = real(address, size, newSize, flags, newAddress);
  noteMapping();
  return mapped;
}

/// `mprotect` and `madvise`.
int onChange(int (*real)(void *, std::size_t, int), void *address, std::size_t size, int how) {
  giveUpPages(address, size);
  return real(address, size, how);
}

void *onShmat(void *(*real)(int, const void *, int), int segment, const void *address, int flags) {
  if ((flags & SHM_REMAP) != 0 && hookMatters())
    returnAllToHost("shmat");
  void *mapped = real(segment, address, flags);
  noteMapping();
  return mapped;
}

int onShmdt(int (*real)(const void *), const void *address) {
  const int status = real(address);
  noteMapping();
  return status;
}

/// To the guards this is unseen code, so nothing is resident.
long onSyscall(long (*real)(long, long, long, long, long, long, long), long number, long a, long b,
               long c, long d, long e, long f) {
  if (number == SYS_mmap || number == SYS_mremap || number == SYS_munmap || number == SYS_mprotect)
    doubtPages(wholePages(reinterpret_cast<const void *>(a), b));
  const long result = real(number, a, b, c, d, e, f);
  if (number == SYS_mmap || number == SYS_mremap || number == SYS_shmat)
    noteMapping();
  return result;
}

} // namespace

std::vector<Hook> mappingHooks() {
  return {hook<onMmap>("mmap", Callers::All),       hook<onMmap>("mmap64", Callers::All),
          hook<onMunmap>("munmap", Callers::All),   hook<onMremap>("mremap", Callers::All),
          hook<onChange>("mprotect", Callers::All), hook<onChange>("madvise", Callers::All),
          hook<onShmat>("shmat", Callers::All),     hook<onShmdt>("shmdt", Callers::All),
          hook<onSyscall>("syscall", Callers::All)};
}

} // namespace looplift
