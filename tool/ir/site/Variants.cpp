#include "ir/site/Variants.h"

#include <algorithm>

namespace looplift::ir {

Body joined(const ThreadCode &code) {
  Body all;
  for (const Section &section : code)
    append(all, section.body);
  return all;
}

std::size_t Stencil::fieldOf(Expr cell) const {
  return std::ranges::find(fields, bufferOf(cell), &Field::buffer) - fields.begin();
}

Offset offsetOf(Expr cell) {
  Offset offset{};
  std::ranges::transform(subscriptsOf(cell), offset.begin(), [](const Polynomial &subscript) {
    return static_cast<int>(subscript.coefficient({}));
  });
  return offset;
}

} // namespace looplift::ir
