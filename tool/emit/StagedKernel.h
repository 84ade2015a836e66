// Writes the kernel of a phase whose inner loops are staged, with looplift/products.h or rows.h.
#pragma once

#include "emit/Tuned.h"

namespace looplift::emit {

Tuned writeStagedKernel(const Setting &setting, const General &general,
                        const plan::Staging &staging);

} // namespace looplift::emit
