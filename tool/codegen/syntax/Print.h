// The one printer of generated C++. It decides nothing but the layout, and leaves long lines to
// clang-format.
#pragma once

#include "codegen/syntax/Code.h"

namespace looplift::codegen {

/// On one line, unless it has a lambda.
std::string printExpression(const Code &expression);
/// Statements or definitions, in lines of at most 100 columns where they can be broken.
std::string print(const Codes &statements);

} // namespace looplift::codegen
