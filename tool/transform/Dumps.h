// The analyses of a site's nests, as --dump prints them.
#pragma once

#include "transform/Pass.h"

namespace looplift::transform {

std::string printAccesses(const ir::SiteIR &site, Context &context);
std::string printDependences(const ir::SiteIR &site, Context &context);
std::string printFootprints(const ir::SiteIR &site, Context &context);
std::string printInspectors(const ir::SiteIR &site, Context &context);

} // namespace looplift::transform
