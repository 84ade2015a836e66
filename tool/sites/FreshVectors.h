// Lets a nest fill the vectors that were made just before it, as the host has done already.
//   std::vector<double> rate(n, 0.0);     for (i = 1; i < n - 1; i++) rate[i] = ...;
// The cells that the nest leaves alone then need not be sent.
#pragma once

#include "sites/SiteMaker.h"

namespace looplift::sites {

/// `single` is the site of the nest at `at`. It stays as it is if no better one can be planned.
void refillFreshVectors(const SiteMaker &maker, const ir::Sequence &sequence, std::size_t at,
                        Site &single);

} // namespace looplift::sites
