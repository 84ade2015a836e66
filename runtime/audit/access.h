// A load or a store that the program is about to make, as the compiler's instrumentation tells it.
#ifndef LOOPLIFT_AUDIT_ACCESS_H
#define LOOPLIFT_AUDIT_ACCESS_H

#include "support/byte_set.h"

namespace looplift::audit {

struct Access {
  Span bytes;
  bool stores;
  /// The return address of the instrumentation's call.
  const void *code;
};

/// Ends the program at a fault.
void check(const Access &access);

} // namespace looplift::audit

/// An access that the caller of the enclosing function makes.
#define LOOPLIFT_ACCESS(address, size, stores)                                                     \
  looplift::audit::Access { looplift::Span::of(address, size), stores, __builtin_return_address(0) }

#endif
