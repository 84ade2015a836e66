// The part of a launch function that declares its arrays' footprints and checks its conditions.
#pragma once

#include "codegen/HostPrinter.h"
#include "plan/SitePlan.h"

namespace looplift::codegen {

std::string writeChecks(const plan::SitePlan &plan, HostPrinter &printer);
/// Whether the site can try again with a survey when its boxes prove too coarse.
bool mayRetry(const plan::SitePlan &plan);

} // namespace looplift::codegen
