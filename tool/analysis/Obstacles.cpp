#include "analysis/Obstacles.h"

#include "ir/Print.h"

#include <fmt/format.h>

namespace looplift::analysis {

using namespace ir;

std::optional<Refusal> findObstacle(const Stmt &loop, const Scalars &scalars,
                                    const Dependences &dependences, const WorkArrays &workArrays) {
  if (std::optional<Refusal> found = scalars.obstacleIn(loop))
    return found;
  // An array of which each iteration could have a copy is not to blame, if another is.
  Independence answer = dependences.across(loop, workArrays.of(loop));
  if (!answer.writer)
    answer = dependences.across(loop);
  if (!answer.writer)
    return std::nullopt;
  return Refusal{Reason::Dependence, answer.writer->stmt->where,
                 fmt::format("'{}' may be {} as '{}' for another value of '{}'",
                             describe(answer.writer->load),
                             answer.other->writes ? "written" : "read",
                             describe(answer.other->load), describe(loop.target))};
}

} // namespace looplift::analysis
