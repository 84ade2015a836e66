// Tells apart the functions that share one text, so that a site in that text can pick its kernel.
//   template <class Real> void smooth(...)     looplift_same<Real, float>::value
//   static void relax(...) in a header         LOOPLIFT_UNIT == 2
// An argument that the text cannot name, such as a lambda, leaves its function without a selector.
#pragma once

#include "frontend/parse/Program.h"
#include "ir/Outline.h"

namespace looplift::frontend::lower {

/// Sets `instantiations` and `selector`. The outline has one entry for each of the program's user
/// functions.
void distinguishInstantiations(const Program &program, ir::Outline &outline);

} // namespace looplift::frontend::lower
