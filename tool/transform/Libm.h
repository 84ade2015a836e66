// What the passes that look at calls to libm share.
#pragma once

#include "ir/site/SiteIR.h"

namespace looplift::transform {

/// exp, log, pow, sin and cos: a kernel gives the host's bits for these, or does not run. glibc
/// rounds about 999 in 1000 of their results correctly, and far fewer of tanh's or erf's.
bool alwaysHasHostBits(ir::Expr call);

/// Says in the nest's report that the function may round otherwise than in the plain build.
void noteRounding(ir::SiteIR &site, ir::Nest &nest, const std::string &function);

} // namespace looplift::transform
