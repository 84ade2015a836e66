// `looplift build g++ *.o -o solver`: translates the recorded sources together, and links their
// translations, the kernels and the runtime in place of the plain objects. Whatever goes wrong
// with that, the plain program is linked.
#pragma once

#include "driver/compiler/Invocation.h"
#include "driver/compiler/Settings.h"

namespace looplift::driver {

/// `original` is the command that `invocation` was read from. Returns the linker's status.
int translateAndLink(const Settings &settings, const Invocation &invocation,
                     const Command &original);

} // namespace looplift::driver
