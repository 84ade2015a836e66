// Keeps a `#pragma` in its place when the text round it becomes the argument of a guard's macro.
//   LOOPLIFT_UNSEEN("...", run([] { _Pragma("omp parallel") work(); }))
// gcc would move the directive out of the arguments, and Clang refuses it.
#pragma once

#include "codegen/edits/Wrap.h"

#include <string_view>
#include <vector>

namespace looplift::codegen {

/// A `_Pragma` for each such directive, on as many lines.
std::vector<Replacement> pragmasInArguments(std::string_view bytes, const std::vector<Wrap> &wraps);

} // namespace looplift::codegen
