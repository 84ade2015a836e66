// Ranges that take more than a product of arguments. Each becomes a call in C, which the translated
// program makes once it has the arguments' values (looplift/host/formulas.h).
//   reads($2, rows(8, $1, 8 * abs($3)))     looplift_shape_rows(cause, 0, value[2], 8L, ...)
#pragma once

#include "guards/Effects.h"
#include "guards/Scanner.h"

namespace looplift::guards {

/// Reads what stands between the parentheses of a range.
Range readFormula(Scanner &text, Mode mode);

/// As LOOPLIFT_FORMULAS and LOOPLIFT_DESCRIBE take a function's name.
std::string identifierFor(std::string_view function);
/// The C function that guards these ranges.
std::string defineFormulas(std::string_view function, const std::vector<const Range *> &ranges);

} // namespace looplift::guards
