// The parameters for which some call gives one array twice.
//   blend(u, 0, u, 2);      `to` and `from`
// This only tells which sites are worth a second plan. The site tests the pointers in each run.
#pragma once

#include "frontend/parse/Program.h"

#include <llvm/ADT/DenseSet.h>

namespace looplift::frontend::lower {

/// Of definitions. The earlier parameter comes first.
using ParameterPairs =
    llvm::DenseSet<std::pair<const clang::ValueDecl *, const clang::ValueDecl *>>;

ParameterPairs findPassedTwice(const Program &program);

} // namespace looplift::frontend::lower
