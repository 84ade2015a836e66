// What each command of `looplift` does. All return the exit status, or throw Failure.
#pragma once

#include "driver/compiler/Settings.h"

namespace looplift::driver {

int buildCommand(const Settings &settings);
int translateCommand(const Settings &settings);
int reportCommand(const Settings &settings);
int explainCommand(const Settings &settings);
int doctorCommand(const Settings &settings);

} // namespace looplift::driver
