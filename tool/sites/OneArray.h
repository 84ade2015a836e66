// A second site for a nest whose function some caller gives one array for two parameters.
//   void blend(double *to, const double *from) { for (...) to[e][0] += from[e][2]; }   blend(u, u)
// The usual plan takes the two to lie apart, and declines if they overlap. The second is made with
// one array in their place, so all its proofs hold for that. The site's text compares the pointers.
#pragma once

#include "sites/SiteMaker.h"

namespace looplift::sites {

/// `usual` has a plan for the statement, and gets the opposite precondition. Gives nothing if that
/// plan serves for one array too, or if the nest is then refused.
std::optional<Attempt> attemptWithOneArray(const SiteMaker &maker, const ir::Sequence &sequence,
                                           std::size_t at, Attempt &usual);

} // namespace looplift::sites
