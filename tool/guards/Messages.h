// Which of MPI's calls the runtime intercepts (looplift/host/mpi_calls.h), so that the device packs
// their buffers.
//   MPI_Sendrecv(u, 1, column, ...)       always, if every such call is in the user's text
//   MPI_Irecv(u, 1, column, ...)          only if every wait is too, since a wait delivers the data
// The others take guards on their arguments, by their descriptions.
#pragma once

#include "guards/Guards.h"

namespace looplift::guards {

class Context;

/// Those functions, each with what is left of its description.
std::map<std::size_t, Description> interceptMessages(const Context &context);

/// Lists the calls, and tells the runtime of each one's place and buffer.
void addMessageGuards(const Context &context, Guards &guards);

} // namespace looplift::guards
