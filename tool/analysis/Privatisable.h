// Finds the arrays that every iteration fills before it reads them, so that each can have a copy.
//   for (i...) { for (k...) flux[k] = ...; for (k...) u[i][k] += flux[k]; }
#pragma once

#include "analysis/Accesses.h"
#include "ir/site/SiteIR.h"
#include "ir/site/Target.h"

namespace looplift::analysis {

/// Whether it is so for this loop. If anything reads the array after the nest, all iterations must
/// also write the same cells, so that the last one's copy is all that is left.
bool isPrivatisable(const ir::Array &array, const ir::Stmt &loop, const ir::Nest &nest,
                    const Accesses &accesses);

std::set<ir::Array> findPrivatisable(const ir::Stmt &loop, const ir::Nest &nest,
                                     const Accesses &accesses);

/// The array's size, if a thread can keep a copy for itself. Otherwise 0.
std::int64_t localBytesOf(const ir::Array &array, const ir::SiteIR &site, const ir::Target &target);

} // namespace looplift::analysis
