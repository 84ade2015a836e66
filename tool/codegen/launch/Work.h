// The part of a launch function that tells the runtime's cost model how much work there is.
//   if (!launch.weigh(ll::volumeOf(box), {.operations = 59, .bytes = 32})) return 0;
#pragma once

#include "codegen/launch/SharedValues.h"
#include "sites/Site.h"

namespace looplift::codegen {

class WorkCode {
public:
  /// Counts its values in `shared`.
  WorkCode(const sites::Site &site, SharedValues &shared);

  Codes build(Spelling &spell) const;
  /// The variables of the host that it needs.
  [[nodiscard]] ir::ExprSet parameters() const;

private:
  const sites::Site &site;
  const SharedValues &shared;
  /// If set, all numbers but the launches are those of each of so many iterations.
  ir::Expr iterations;
  /// The members of the runtime's Work, but for those that are the usual.
  std::vector<std::pair<const char *, ir::Expr>> members;
  ir::Expr threads;
};

} // namespace looplift::codegen
