// Adds variants whose blocks put the operands of an inner loop into shared memory together.
//   for i, j: for k: c[i][j] += a[i][k] * b[k][j]              square tiles, which reuse operands
//   for i: for k: y[i] += a[i][k] * x[k]                       line tiles
//   for i: for e in [s[i], s[i + 1]): y[i] += v[e] * x[c[e]]   rows
// The last two let all of a block's threads fetch, from neighbouring addresses. A cell's own thread
// still takes the loop's steps in order, so the results keep their bits. A box that is staged gets
// a launch of its own.
#include "schedule/gpu/Results.h"
#include "schedule/gpu/Stages.h"
#include "transform/Pass.h"

#include <algorithm>
#include <utility>

namespace looplift::gpu {
namespace {

using namespace ir;
using analysis::Accesses;
using transform::Context;
using transform::Outcome;
using Shape = Staging::Shape;
using Some = std::span<const NestPtr>;

/// Sets the counters. A square tile allows one axis whose bounds depend on the other's counter.
bool takeAxes(const Nest &nest, const Accesses &accesses, Staging &staging) {
  const Loops axes = axesOf(nest);
  const std::size_t layers = staging.shape == Shape::Rows ? 0 : 1;
  if (axes.size() < staging.tileAxes() || axes.size() > staging.tileAxes() + layers ||
      wavesOf(nest) || std::ranges::any_of(axes, [](const Stmt *axis) { return axis->step != 1; }))
    return false;
  for (const Stmt *axis : axes)
    staging.counters.push_back(axis->target);
  if (isBox(nest))
    return true;
  const Loops loops = parallelLoopsOf(nest);
  const auto followsOuter = [&](Expr bound) {
    const Expr outer = loops[0]->target;
    return cannotFault(bound) && !accesses.varies(substitute(bound, {{outer, zero(outer->type)}}));
  };
  if (staging.shape != Shape::Square || axes.size() != 2 || !resultsOf(nest).empty() ||
      !accesses.isRectangular(*loops[0]) || !followsOuter(loops[1]->value) ||
      !followsOuter(loops[1]->limit))
    return false;
  staging.triangle = {static_cast<std::size_t>(loops[1]->schedule.axis), loops[1]->value,
                      loops[1]->limit};
  return true;
}

/// Puts the stages in terms of the kernel's counters, and of a thread's own share of each sum.
void lowerToThreads(Staging::Stages &stages, const ExprMap &counters) {
  const auto lower = [&](Body &body) {
    body = expanded(body, [](const Stmt &, Stmt stmt) {
      return Body{stmt.kind == Stmt::Kind::Reduce && !isOrderedSum(stmt) ? asAssignment(stmt)
                                                                         : std::move(stmt)};
    });
    substitute(body, counters);
  };
  for (Staging::Stage &stage : stages.all) {
    lower(stage.before);
    if (!stage.sweep)
      continue;
    lower(stage.sweep->step);
    for (Expr *bound : {&stage.sweep->first, &stage.sweep->limit})
      *bound = substitute(*bound, counters);
    for (Staging::Operand &operand : stage.sweep->operands) {
      lower(operand.definitions);
      operand.value = substitute(operand.value, counters);
    }
  }
}

bool fetchesCoinciding(const Staging::Stages &stages, const SiteIR &site) {
  Body fetches;
  for (const Staging::Stage &stage : stages.all)
    if (stage.sweep)
      for (const Staging::Operand &operand : stage.sweep->operands) {
        append(fetches, operand.definitions);
        fetches.push_back(assign(operand.variable, operand.value));
      }
  return std::ranges::any_of(buffersOf(fetches), [&](const Buffer *buffer) {
    return site.arrays.at(buffer->array).coincides != 0;
  });
}

/// Boxes and their nests are in source order, so a launch can be cut before any nest. Gives what
/// comes before that one.
Launch cutBefore(Launch &launch, std::size_t box, std::size_t nest) {
  Launch head = launch;
  head.boxes.resize(box + 1);
  head.boxes.back().nests.resize(nest);
  Nests &nests = launch.boxes[box].nests;
  nests.erase(nests.begin(), nests.begin() + static_cast<std::ptrdiff_t>(nest));
  const std::size_t gone = box + (nests.empty() ? 1 : 0);
  launch.boxes.erase(launch.boxes.begin(),
                     launch.boxes.begin() + static_cast<std::ptrdiff_t>(gone));
  for (Box &later : launch.boxes)
    later.follows >>= gone;
  if (nest == 0)
    head.boxes.pop_back();
  return head;
}

class Stager {
public:
  Stager(SiteIR &site, std::vector<Shape> shapes, Context &context)
      : site(site), shapes(std::move(shapes)), context(context) {}

  void run() {
    for (Launch &launch : std::exchange(site.launches, {})) {
      while (launch.variants.empty() && stageFirst(launch))
        continue;
      if (!launch.boxes.empty())
        site.launches.push_back(std::move(launch));
    }
  }

private:
  std::optional<Staging> stageAs(Shape shape, Some nests) {
    std::set<Array> changing;
    for (const NestPtr &nest : nests) {
      const Accesses &accesses = context.analyses.accesses(nest);
      if (ordersByThread(nest->body) || hasRequire(nest->body) || !nest->owners.arrays.empty() ||
          std::ranges::any_of(accesses.all, &analysis::Access::reduces))
        return std::nullopt;
      changing.insert(accesses.written.begin(), accesses.written.end());
    }
    Staging staging{shape};
    if (!takeAxes(*nests[0], context.analyses.accesses(nests[0]), staging))
      return std::nullopt;
    bool sweeps = false;
    for (const NestPtr &nest : nests) {
      std::optional<Staging::Stages> stages =
          stagesOf(*nest, context.analyses.accesses(nest), staging, changing, site, context.target);
      if (!stages)
        return std::nullopt;
      ExprMap counters;
      for (const Stmt *loop : parallelLoopsOf(*nest))
        counters[loop->target] = staging.counters[loop->schedule.axis];
      lowerToThreads(*stages, counters);
      staging.needsArraysApart = staging.needsArraysApart || fetchesCoinciding(*stages, site);
      sweeps = sweeps || stages->all.size() > 1;
      staging.nests.push_back(std::move(*stages));
    }
    return sweeps ? std::optional(std::move(staging)) : std::nullopt;
  }

  std::optional<Staging> stagingOf(Some nests) {
    if (std::ranges::all_of(nests, [&](const NestPtr &nest) {
          return context.analyses.accesses(nest).loops.size() == parallelLoopsOf(*nest).size();
        }))
      return std::nullopt;
    for (const Shape shape : shapes)
      if (std::optional<Staging> staging = stageAs(shape, nests))
        return staging;
    return std::nullopt;
  }

  /// Moves the first box that can be staged to a launch of its own, after one for what precedes it.
  /// A nest leaves its box if the others there are in its way.
  bool stageFirst(Launch &launch) {
    for (std::size_t box = 0; box < launch.boxes.size(); ++box) {
      const Some nests = launch.boxes[box].nests;
      std::optional<Staging> staging = stagingOf(nests);
      std::size_t first = 0;
      for (std::size_t at = 0; !staging && nests.size() > 1 && at < nests.size(); ++at)
        staging = stagingOf(nests.subspan(first = at, 1));
      if (!staging)
        continue;
      if (Launch head = cutBefore(launch, box, first); !head.boxes.empty())
        site.launches.push_back(std::move(head));
      site.launches.push_back(cutBefore(launch, 0, staging->nests.size()));
      site.launches.back().variants.emplace_back(std::move(*staging));
      return true;
    }
    return false;
  }

  SiteIR &site;
  std::vector<Shape> shapes;
  Context &context;
};

} // namespace

Outcome stageProducts(SiteIR site, Context &context) {
  Stager(site, {Shape::Square, Shape::Line}, context).run();
  return site;
}

Outcome stageRows(SiteIR site, Context &context) {
  Stager(site, {Shape::Rows}, context).run();
  return site;
}

} // namespace looplift::gpu
