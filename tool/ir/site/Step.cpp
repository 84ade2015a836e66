#include "ir/site/Step.h"

#include "ir/Liveness.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace looplift::ir {
namespace {

std::string describe(const Step &step, const Pipeline &pipeline) {
  const auto name = [&](std::size_t field) { return step.fields[field].buffer.array.name(); };
  std::string text = pipeline.steps == 1
                         ? fmt::format("  pipeline of {} stage{}", step.stages.size(),
                                       step.stages.size() == 1 ? "" : "s")
                         : fmt::format("  time tiles of {} steps", pipeline.steps);
  std::vector<std::string> moves;
  std::vector<std::string> unstored;
  std::vector<std::string> spared;
  for (std::size_t field = 0; field < step.fields.size(); ++field) {
    if (const std::size_t source = pipeline.sources[field]; source != field)
      moves.push_back(name(source) + " to " + name(field));
    else if (step.writes(field) &&
             std::ranges::none_of(pipeline.versions, [&](const Pipeline::Version &version) {
               return version.array == field &&
                      version.storing != Pipeline::Version::Storing::Nothing;
             }))
      unstored.push_back(name(field));
    if (pipeline.spared.contains(field))
      spared.push_back(name(field));
  }
  for (const auto &[what, list] :
       {std::pair("from", &moves), std::pair("does not store", &unstored),
        std::pair("spares for", &spared)})
    if (!list->empty())
      text += fmt::format("; {} {}", what, fmt::join(*list, ", "));
  return text + (step.wrappedAxes() != 0 ? "; wraps round\n" : "\n");
}

} // namespace

void Reach::cover(const Offset &offset, const Reach &other) {
  for (std::size_t axis = 0; axis < offset.size(); ++axis) {
    before[axis] = std::max(before[axis], other.before[axis] - offset[axis]);
    after[axis] = std::max(after[axis], other.after[axis] + offset[axis]);
  }
}

std::set<Stage::Tap> Stage::tapsOf(Expr variable) const {
  const Body body = joined(code);
  const Liveness liveness(body, {variable});
  ExprSet read;
  forEachStmt(body, [&](const Stmt &stmt) {
    if (stmt.value && liveness.matters(stmt))
      addStorage(stmt.value, read);
  });
  std::set<Tap> found;
  for (const auto &[tap, value] : taps)
    if (read.contains(value))
      found.insert(tap);
  return found;
}

unsigned Step::wrappedAxes() const {
  unsigned axes = 0;
  for (const Stage &stage : stages)
    for (const Stage::Wrap &wrap : stage.wraps)
      axes |= 1U << wrap.axis;
  return axes;
}

bool Step::writes(std::size_t field) const {
  return std::ranges::any_of(stages,
                             [&](const Stage &stage) { return stage.outputs.contains(field); });
}

std::set<Offset> Step::offsetsOf(std::size_t field) const {
  std::set<Offset> offsets;
  for (const Stage &stage : stages)
    for (const auto &[tap, value] : stage.taps)
      if (tap.field == field)
        offsets.insert(tap.offset);
  return offsets;
}

std::array<int, 2> Step::tileOf(const Pipeline::Shape &shape) const {
  return axes == 3 ? std::array{shape.lanes, shape.rows * shape.cells}
                   : std::array{shape.lanes * shape.cells, 1};
}

std::string describe(const Step &step) {
  std::vector<std::string> lines;
  for (const Pipeline &pipeline : step.pipelines)
    if (std::string line = describe(step, pipeline); lines.empty() || line != lines.back())
      lines.push_back(std::move(line));
  return fmt::to_string(fmt::join(lines, ""));
}

} // namespace looplift::ir
