// Bounds that the launch code learns, for counts that only the device can tell.
//   for (p = head[c]; p >= 0; p = next[p]) ...      at most `p_room` threads along each chain
// Where data decide how many additions a thread gives an ordered scatter, a capacity is the `limit`
// of each, and the number of the thread's slots.
// A capacity starts small. If a thread needs more, the site is undone and runs again with more.
#pragma once

#include "ir/site/SiteIR.h"

namespace looplift::transform {

struct Capacity {
  /// An I64 of the host.
  ir::Expr size;
  int mark;

  /// A thread's check that there is room for so many.
  [[nodiscard]] ir::Stmt require(ir::Expr count, const ir::Location &where) const;
};

/// For what has that name.
Capacity addCapacity(ir::SiteIR &site, const std::string &name);

} // namespace looplift::transform
