// Gathers what the planning of guards needs to know of the host's code. Shows nothing of Clang.
#pragma once

#include "frontend/Parse.h"
#include "ir/HostProgram.h"

namespace looplift::frontend {

ir::HostProgram surveyHost(Program &program);

} // namespace looplift::frontend
