// The cells of arrays in which loops keep an extremum, or what goes with one.
//   for (i...) if (x[i] < low[k]) { low[k] = x[i]; at[k] = i; }      low[k] and at[k]
#pragma once

#include "ir/Walk.h"

namespace looplift::normalize {

/// Those to which some outermost loop of the body stores in no other way.
ir::ExprSet findExtremeCells(const ir::Body &body);

} // namespace looplift::normalize
