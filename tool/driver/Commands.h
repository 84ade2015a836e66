// What each command of `looplift` does. All return the exit status, or throw Failure.
#pragma once

#include "driver/Settings.h"
#include "ir/Verdict.h"

namespace looplift::driver {

int buildCommand(const Settings &settings);
int translateCommand(const Settings &settings);
int reportCommand(const Settings &settings);
int doctorCommand(const Settings &settings);

/// What `--report=FILE` writes.
std::string reportForFile(const Settings &settings, const ir::Findings &findings);

} // namespace looplift::driver
