#include "analysis/Obstacles.h"

#include "ir/Wording.h"

#include <fmt/format.h>

#include <algorithm>

namespace looplift::analysis {

namespace {

using namespace ir;

/// Whether each iteration of the loop stores to the same cells.
bool isWorkSpace(const Access &writer, const Stmt &loop) {
  const Variance variance(loop.body);
  return writer.context.isInside(loop) && !mentions(writer.load, loop.target) &&
         std::ranges::all_of(writer.subscripts,
                             [&](const Polynomial &index) { return variance.isPure(index); });
}

} // namespace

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
  const std::optional<std::string> written = quoteForUser(answer.writer->load);
  const std::optional<std::string> other = quoteForUser(answer.other->load);
  const std::optional<std::string> counter = quoteForUser(loop.target);
  const std::string array = quoteForUser(answer.writer->array().root).value_or("an array");
  if (isWorkSpace(*answer.writer, loop))
    return Refusal{Reason::Dependence, answer.writer->stmt->where,
                   fmt::format("all {} share the cells of {}, and may use what another left there",
                               counter ? "values of " + *counter : "iterations",
                               written.value_or(array))};
  return Refusal{
      Reason::Dependence, answer.writer->stmt->where,
      fmt::format("{} may be {}{} {}", written.value_or("a cell of " + array),
                  answer.other->writes ? "written" : "read",
                  other && other != written ? " as " + *other : "",
                  counter ? "for another value of " + *counter : "in another iteration")};
}

} // namespace looplift::analysis
