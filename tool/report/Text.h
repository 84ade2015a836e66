// The verdicts as a compiler's remarks, then a summary.
#pragma once

#include "ir/Verdict.h"

#include <string>

namespace looplift::report {

std::string asText(const ir::Findings &findings);

} // namespace looplift::report
