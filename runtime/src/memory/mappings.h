// What the kernel says of the process's memory, whoever has mapped it.
//   field = mmap(0, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
// A page of a private mapping follows its file until the first store, even one that changes
// nothing, so only the host may store there. Executables and libraries are the process's own.
#ifndef LOOPLIFT_MEMORY_MAPPINGS_H
#define LOOPLIFT_MEMORY_MAPPINGS_H

#include "support/byte_set.h"

namespace looplift {

struct Mappings {
  /// If the system will not say, all memory is taken to be shared.
  static Mappings read();

  /// Bytes that a file or another process can reach.
  ByteSet shared;
  /// Those that this process also has at another address, or has mapped privately from a file.
  ByteSet aliased;
  /// Where the readable mapping begins that reaches up to the program break.
  Address heapBegin = allMemory.end;
};

} // namespace looplift

#endif
