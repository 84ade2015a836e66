#include "transform/Libm.h"

#include "ir/Intrinsic.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace looplift::transform {

bool alwaysHasHostBits(ir::Expr call) {
  return llvm::is_contained({"exp", "log", "pow", "sin", "cos"},
                            ir::factsOf(*ir::calleeOf(call)).library);
}

void noteRounding(ir::SiteIR &site, ir::Nest &nest, const std::string &function) {
  site.rounds = true;
  nest.remarks.push_back(fmt::format("'{}' may differ in a last bit", function));
}

} // namespace looplift::transform
