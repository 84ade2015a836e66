// What each command of `looplift` does. All return the exit status, or throw Failure.
#pragma once

#include "driver/Settings.h"

namespace looplift::driver {

int reportCommand(const Settings &settings);

} // namespace looplift::driver
