// The calls by which a program that looplift does not translate keeps its arrays on the device.
// A shared library exports them, from a copy of this file in an archive of its own. The runtime and
// the guards never call them, so they cannot reach another library's runtime.
#include "looplift/host/host.h"

#include <cstddef>

#ifdef LOOPLIFT_EXPORTED
#define LOOPLIFT_SCOPE_CALL [[gnu::visibility("default")]]
// An interpreter's frames end at once, so nothing on the stack may stay.
#define LOOPLIFT_LASTING_FRAMES (reinterpret_cast<void *>(~std::size_t{0}))
#else
#define LOOPLIFT_SCOPE_CALL
#define LOOPLIFT_LASTING_FRAMES __builtin_dwarf_cfa()
#endif

extern "C" {

LOOPLIFT_SCOPE_CALL void looplift_begin_scope() {
  looplift_begin_scope_in(LOOPLIFT_LASTING_FRAMES);
}

LOOPLIFT_SCOPE_CALL void looplift_end_scope() { looplift_leave_scope(); }

LOOPLIFT_SCOPE_CALL void looplift_read(const volatile void *address, std::size_t size) {
  looplift_read_for(nullptr, address, size);
}

LOOPLIFT_SCOPE_CALL void looplift_write(const volatile void *address, std::size_t size) {
  looplift_write_for(nullptr, address, size, 0);
}

LOOPLIFT_SCOPE_CALL void looplift_keep_array(const volatile void *address, std::size_t size) {
  looplift_keep_only(address, size);
}

} // extern "C"
