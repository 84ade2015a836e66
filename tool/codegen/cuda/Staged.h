// The kernel of a launch whose inner loops are staged, on looplift/templates/products.h or rows.h.
#pragma once

#include "codegen/cuda/Kernel.h"

namespace looplift::codegen {

/// The runtime's name for the shape.
Code shapeOf(const ir::Staging &staging);
Code axisNamed(std::size_t axis);

Kernel defineStagedKernel(const Setting &setting, const ir::Staging &staging);

} // namespace looplift::codegen
