// `looplift build gcc -c heat.c`: makes the plain object, and records in it how it was made.
#pragma once

#include "driver/compiler/Invocation.h"

namespace looplift::driver {

/// `original` is the command that `invocation` was read from. Returns the compiler's status. An
/// object that cannot be given a record is left plain, with a warning.
int compileAndRecord(const Invocation &invocation, const Command &original);

} // namespace looplift::driver
