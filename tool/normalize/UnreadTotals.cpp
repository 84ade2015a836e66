// Drops the additions to an object that nothing reads, as removeDeadCode() does for a scalar.
//   std::complex<double> sum; for (i...) { z[i] *= 2; sum += z[i]; }      only the product is left
#include "ir/Address.h"
#include "normalize/Passes.h"

namespace looplift::normalize {

using namespace ir;

void dropUnreadTotals(Region &region) {
  for (const Input &input : region.inputs) {
    if (input.kind != Input::Kind::Address || input.liveAfter || input.bytes == 0)
      continue;
    const Expr object = input.variable;
    const auto onlyAdds = [&](const Stmt &stmt) {
      return isStore(stmt) && isFloat(stmt.target->type) && baseOf(stmt.target[0]) == object &&
             !hasLoad(stmt.target[0]) && addsTo(stmt.value, stmt.target) &&
             !mentions(substitute(stmt.value, {{stmt.target, zero(stmt.target->type)}}), object);
    };
    bool isRead = false;
    forEachStmt(region.body, [&](const Stmt &stmt) {
      for (const Expr operand : operandsOf(stmt))
        isRead = isRead || (mentions(operand, object) && !onlyAdds(stmt));
    });
    if (!isRead)
      forEachBody(region.body, [&](Body &list) { std::erase_if(list, onlyAdds); });
  }
}

} // namespace looplift::normalize
