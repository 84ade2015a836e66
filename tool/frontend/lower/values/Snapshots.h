// Keeps a value as it is now, whatever is assigned afterwards.
//   double &cell = a[i++];     `cell` goes on naming the element of the old i
#pragma once

#include "frontend/lower/values/Code.h"
#include "frontend/lower/values/Place.h"

namespace looplift::frontend::lower {

/// Code::snapshot() for pointers and complex numbers too. `name` is for the variables it makes.
Value snapshot(Code &code, Value value, const std::string &name = {});

} // namespace looplift::frontend::lower
