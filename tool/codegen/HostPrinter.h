// How launch code spells expressions: loads go through the runtime, and no division or look-up
// can fault.
#pragma once

#include "codegen/Code.h"

namespace looplift::codegen {

class HostPrinter : public CodePrinter {
public:
  /// The member of Launch that loads a value: "read", "peek", or "look" in a survey.
  std::string_view loader = "read";

  /// "const int n = VALUE;"
  std::string constant(ir::Expr variable, const std::string &value);

  /// "keyOf(n), keyOf(dt)"
  std::string keyOf(const ir::ExprSet &values);

protected:
  std::string special(ir::Expr expr) override;
};

} // namespace looplift::codegen
