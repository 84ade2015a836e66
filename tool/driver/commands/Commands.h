// What each command of `looplift` does. All return the exit status, or throw Failure.
#pragma once

#include "driver/compiler/Settings.h"
#include "driver/compiler/Snapshot.h"
#include "ir/Verdict.h"

namespace looplift::driver {

int buildCommand(const Settings &settings);
int translateCommand(const Settings &settings);
int reportCommand(const Settings &settings);
int explainCommand(const Settings &settings);
int doctorCommand(const Settings &settings);

/// What `--report=FILE` writes, in the format that the file's extension names.
std::string reportForFile(const Settings &settings, const std::vector<Snapshot> &sources,
                          const ir::Findings &findings);

} // namespace looplift::driver
