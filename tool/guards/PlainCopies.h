// Lets guarded host code run at its plain speed while it needs no guards, by writing it twice.
//   if (!looplift_resident) while (p) { ... } else while (p) { ... LOOPLIFT_READ(p->x) ... }
// Only for a loop or a function's body in which nothing can become resident, and whose text means
// the same a second time. The text of a site may be written twice too, and then the site chooses
// the copy. So may a body that launches, for the times when the runtime rests. Calls in a plain
// copy go to clones: see Clones.h.
#pragma once

#include "guards/Reachability.h"

namespace looplift::guards {

/// Of the sites that cover their text and ask for it, those whose guards would be cheap and all in
/// that text.
std::set<std::size_t> chooseSitesToWriteTwice(const Context &context, const Summaries &summaries);

/// Copies the other sites that ask for it, adds a PlainCopy round the outermost such loops and
/// round such bodies, and clones their callees. `guards` holds those of every function.
void addPlainCopies(const Context &context, const Summaries &summaries,
                    const Reachability &reachability, Guards &guards);

} // namespace looplift::guards
