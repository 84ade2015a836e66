// Writes the kernel of a phase whose inner loops are staged, with looplift/templates/products.h or
// rows.h.
#pragma once

#include "codegen/Tuned.h"

namespace looplift::codegen {

Tuned writeStagedKernel(const Setting &setting, const General &general,
                        const plan::Staging &staging);

} // namespace looplift::codegen
