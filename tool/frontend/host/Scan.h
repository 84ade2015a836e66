// Gathers what the planning of guards needs to know of the host's code. Shows nothing of Clang.
#pragma once

#include "frontend/parse/Parse.h"
#include "ir/HostProgram.h"
#include "ir/SiteForm.h"

namespace looplift::frontend {

/// `operands`: the texts of the sites that are no statements.
ir::HostProgram scanHost(Program &program, std::map<ir::Span, ir::SiteForm> operands);

} // namespace looplift::frontend
