// For --dump=lowered: what the lowering makes of each statement that could be a site.
//   smooth:12 if Reach == 1                       then the region
//   main:30 refused at 33: it calls 'printf' [call-with-effects]
// The loops inside a statement that lowers are not printed again.
#pragma once

#include "ir/Outline.h"

#include <string>

namespace looplift::ir {

/// `prepare` may change each region before it is printed.
std::string printLowered(const Outline &outline, void (*prepare)(Region &) = nullptr);

} // namespace looplift::ir
