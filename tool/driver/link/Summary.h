// The line in which a link says what it did.
//   looplift: note: 'solver': 12 of 15 loop nests can run on the GPU; --report=FILE says which
#pragma once

#include "driver/link/Lifted.h"

namespace looplift::driver {

/// Whether a build system is only trying the compiler out, and may take any message for a failure.
bool isProbe(const Invocation &invocation);

/// Without `nests`, the link had no C or C++ to translate.
std::string summarise(const Settings &settings, const Invocation &invocation,
                      const std::optional<NestCount> &nests);

} // namespace looplift::driver
