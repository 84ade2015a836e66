// Tells the standard libraries' own functions from their namesakes, by their declarations.
//   div_t div(int, int);  in <stdlib.h>                        the table of effects describes it
//   inline double div(const double *u, int at);  elsewhere     it is judged by its body
#pragma once

#include "frontend/parse/Program.h"
#include "ir/HostProgram.h"

namespace looplift::frontend {

ir::Library libraryOf(const clang::NamedDecl *declaration, const Program &program);

/// What the C++ library's declaration says of a parameter. Its names are reserved, and the same in
/// libstdc++ and libc++.
ir::HostArgument::Role roleOf(const clang::FunctionDecl *function, unsigned parameter);

/// Whether it can hand out an MPI_Request, and so may go on using its buffers after it returns.
bool givesRequest(const clang::FunctionDecl *function);

/// The handler that a call to `signal`, or a store to a `struct sigaction`, installs. Else null.
const clang::Expr *handlerIn(const clang::Stmt *node);

} // namespace looplift::frontend
