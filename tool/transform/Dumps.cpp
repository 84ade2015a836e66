#include "transform/Dumps.h"

#include "ir/site/Print.h"

namespace looplift::transform {

using namespace ir;

std::string printAccesses(const SiteIR &site, Context &context) {
  std::string text;
  for (const NestPtr &nest : site.nests())
    text += analysis::print(context.analyses.accesses(nest));
  return text;
}

std::string printDependences(const SiteIR &site, Context &context) {
  std::string text;
  for (const NestPtr &nest : site.nests())
    text += analysis::print(nest->body, context.analyses.dependences(nest));
  return text;
}

std::string printFootprints(const SiteIR &site, Context & /*context*/) {
  return ir::printFootprints(site);
}

std::string printInspectors(const SiteIR &site, Context & /*context*/) {
  return ir::printInspectors(site);
}

} // namespace looplift::transform
