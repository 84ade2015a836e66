// Linked in place of the runtime when a program is built plainly but calls the runtime by itself,
// as a Fortran time loop does. Nothing is on a device, so there is nothing to do.
#include "looplift/host/host.h"

void looplift_begin_scope() {}
void looplift_end_scope() {}
void looplift_share(const void * /*address*/, __SIZE_TYPE__ /*size*/) {}
void looplift_share_all() {}
extern "C" void looplift_keep_array(const volatile void * /*address*/, __SIZE_TYPE__ /*size*/) {}
void looplift_read(const volatile void * /*address*/, __SIZE_TYPE__ /*size*/) {}
void looplift_write(const volatile void * /*address*/, __SIZE_TYPE__ /*size*/) {}
