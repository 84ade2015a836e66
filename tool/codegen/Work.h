// The count of a site's work, from which the runtime decides where it runs.
#pragma once

#include "codegen/Code.h"
#include "plan/SitePlan.h"

namespace looplift::codegen {

/// An initialiser of the runtime's Work.
std::string writeWork(const plan::SitePlan &plan, CodePrinter &printer);
/// Those of the piece with the most work.
std::string writeThreads(const plan::SitePlan &plan, CodePrinter &printer);
/// The iterations of a loop whose bounds do not vary.
std::string tripsOf(const ir::Stmt &loop, CodePrinter &printer);

} // namespace looplift::codegen
