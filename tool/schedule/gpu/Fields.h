// Puts the cells of a box's threads in terms of fields.
//   u[(i - 1) * n + j]      the field u, with strides 1 and n, at the offset (0, 0, -1)
#pragma once

#include "analysis/Variance.h"
#include "ir/site/SiteIR.h"

namespace looplift::gpu {

/// The counters of a box's axes, with null for one that it lacks.
ir::PerAxis<ir::Expr> countersOf(const ir::Box &box);

/// The cell's place on the device, if that is linear in the counters, as a buffer whose origin is
/// the cell at which they are all zero.
std::optional<ir::Buffer> linearPlaceOf(ir::Expr load, const ir::Layout &layout,
                                        const ir::PerAxis<ir::Expr> &counters,
                                        const analysis::Variance &variance);

/// The field in which such a place is a few cells from the origin, and how far. It is added if
/// there is none.
std::pair<std::size_t, ir::Offset> locate(ir::Buffer place, ir::Type type,
                                          std::vector<ir::Stencil::Field> &fields);

bool loadsUnderCondition(ir::Expr expr);

} // namespace looplift::gpu
