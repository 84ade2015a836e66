// The part of a launch function that samples the lengths of a nest's loops.
//   static thread_local ll::Trips<2> trips;
//   const auto slice = [&](ll::Sample &sample) {...};
//   if (trips.isDue(count, {ll::keyOf(n)})) trips.sample({{-1, 2}, {0, 7}}, slice);
//   const double e_trips = trips.of(1, 16.0);
#pragma once

#include "codegen/syntax/Spelling.h"
#include "ir/site/SiteIR.h"

namespace looplift::codegen {

/// `threads` is the code of the sampler's.
Codes spellSampler(const ir::Sampler &sampler, const Code &threads, Spelling &spell);

} // namespace looplift::codegen
