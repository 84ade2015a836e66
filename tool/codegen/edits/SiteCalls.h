// The text that goes round each site in the user's source.
//   __typeof__(n) looplift_n_copy = n;
//   if (!looplift_step_12((void *)&looplift_n_copy, LOOPLIFT_ADDRESS(grid))) {
//     NEST
//   }
// Scalars travel as copies, so that the compiler can still keep the originals in registers.
#pragma once

#include "guards/SiteText.h"
#include "ir/Options.h"
#include "ir/TimeLoop.h"
#include "sites/Site.h"

namespace looplift::codegen {

guards::SiteTexts writeSiteCalls(const std::vector<sites::Site> &sites, ir::Arithmetic arithmetic);
/// The tests of these loops show their values to the runtime's cost model.
void addTimeLoops(const std::vector<ir::TimeLoop> &loops, guards::SiteTexts &texts);

} // namespace looplift::codegen
