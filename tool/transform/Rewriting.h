// What several passes do to nests.
#pragma once

#include "transform/Pass.h"

namespace looplift::transform {

/// The nest as it is.
inline NestOutcome unchanged(const ir::NestPtr &nest) { return ir::Proved(ir::Nests{nest}); }

/// Replaces each Load for which `replacement` is not null, those within its subscripts first.
void replaceLoads(ir::Body &body, llvm::function_ref<ir::Expr(ir::Expr)> replacement);

/// Only nests with counters of their own can share a kernel.
void renewCounters(ir::Body &body);

/// The loops from the outermost on that each hold nothing but the next.
ir::Loops bandOf(const ir::Body &body);

bool storesInUncountedLoop(const ir::Body &body);

/// What the analysis of dependences took for granted, where it found that these loops may run in
/// another order if `condition` holds. Fails if a launch could not check that.
ir::OrRefusal<ir::Premises> premisesOfReordering(const ir::NestPtr &nest, const ir::Loops &loops,
                                                 ir::Expr condition, const ir::SiteIR &site,
                                                 Context &context,
                                                 const std::set<ir::Array> &listed = {});

/// For a run in which a nest needs a value that the host would have to wait for.
ir::Refusal lateUseAt(const ir::Location &where);

} // namespace looplift::transform
