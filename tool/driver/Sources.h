// The sources that `translate` and `report` are asked about, each with its compiler and flags.
#pragma once

#include "driver/Pipeline.h"
#include "driver/Settings.h"
#include "driver/Unit.h"

#include <vector>

namespace looplift::driver {

std::vector<Unit> namedUnits(const Settings &settings);

/// Translates in this process. Prints Clang's messages and throws Failure if a source has errors.
Translation translateNamed(const Settings &settings, const std::vector<Unit> &units);

} // namespace looplift::driver
