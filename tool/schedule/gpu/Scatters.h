// Gives each ordered addition of a nest its slot. A thread has as many as it can make additions.
//   parallel e { f(from(e)) += w(e); f(to(e)) -= w(e); }      slots 2e and 2e + 1
#pragma once

#include "ir/site/SiteIR.h"

namespace looplift::gpu {

/// Adds the nest's scatters to its launch, and gives the statements that start a thread's slots.
/// The thread is the one of that `rank` in the source's order, among so many `threads`.
ir::Body addScatters(const ir::Nest &nest, ir::Expr rank, const ir::Polynomial &threads,
                     const ir::SiteIR &site, ir::Launch &launch);

/// An ordered addition, and the step to the thread's next slot.
ir::Body withNextSlot(ir::Stmt addition, const ir::Launch &launch);

} // namespace looplift::gpu
