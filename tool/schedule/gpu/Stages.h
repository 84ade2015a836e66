// Cuts one nest into the stages of a staged kernel: statements for each cell, and between them the
// inner loops whose operands a block fetches together.
//   s = 0; for (k...) s += a[i][k] * x[k]; y[i] = s;      [s = 0] sweep over k [y[i] = s]
#pragma once

#include "analysis/Accesses.h"
#include "ir/site/SiteIR.h"
#include "ir/site/Target.h"

namespace looplift::gpu {

/// `changing` are the arrays that the kernel writes. Nothing if the nest does not suit the shape.
std::optional<ir::Staging::Stages>
stagesOf(const ir::Nest &nest, const analysis::Accesses &accesses, const ir::Staging &staging,
         const std::set<ir::Array> &changing, const ir::SiteIR &site, const ir::Target &target);

/// Whether evaluating it with any values at all is harmless.
bool cannotFault(ir::Expr expr);

} // namespace looplift::gpu
