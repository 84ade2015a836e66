// The launch code of the scans that follow a launch.
#pragma once

#include "codegen/launch/Launches.h"

namespace looplift::codegen {

void addScans(const Setting &setting, LaunchCode &code);

} // namespace looplift::codegen
