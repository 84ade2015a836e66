// Gathers what the planning of guards needs to know of the host's code. Shows nothing of Clang.
#pragma once

#include "frontend/parse/Parse.h"
#include "ir/HostProgram.h"

namespace looplift::frontend {

ir::HostProgram scanHost(Program &program);

} // namespace looplift::frontend
