// Finds the lines for the preprocessor that keep the text round them from being written twice.
//   #ifdef DEBUG ... #endif       a copy may hold both, or neither
//   #undef N                      the second copy would mean something else
//   #pragma omp parallel for      belongs to its statement, and is left out
#pragma once

#include "ir/HostProgram.h"

namespace looplift::frontend {

/// Also in text that a conditional skips.
std::map<ir::Anchor, ir::Directive> directivesIn(const std::vector<ir::UserFile> &files);

} // namespace looplift::frontend
