// Divides an iteration into what can run before a scan, and what needs its result.
//   z = orbit(i); if (z > 0) { out[n_before] = z; n_own++; }
//   early: z = orbit(i); z_copies(i) = z; taken_copies(i) = z > 0; if (z > 0) n_own++;
//   late:  if (taken_copies(i)) out[n_before] = z_copies(i);
// Costly values and the outcomes of tests pass through scratch memory. Only an inner loop with a
// part in both halves is run twice. Within an iteration, the accesses to each cell keep their
// order.
#pragma once

#include "analysis/Accesses.h"
#include "transform/scans/Band.h"

namespace looplift::transform::scans {

/// Bodies of nests, with the same counters.
struct Halves {
  ir::Body early;
  ir::Body late;
};

/// The late half begins with `start`. Only it has the variables which that assigns, and those that
/// are still `carried`. Nothing if a local array would have to pass between the halves.
std::optional<Halves> halve(const ir::Body &nest, const analysis::Accesses &accesses,
                            const Band &band, const ir::Body &start, const ir::ExprSet &carried);

} // namespace looplift::transform::scans
