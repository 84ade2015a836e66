#include "codegen/cuda/Summing.h"

#include "codegen/cuda/General.h"
#include "codegen/cuda/Views.h"
#include "codegen/cuda/Windows.h"
#include "ir/site/Guesses.h"

#include <llvm/ADT/STLExtras.h>

namespace looplift::codegen {

using namespace ir;

namespace {

/// Gives the parameter of each sum's variable.
std::map<Expr, Code> addSums(KernelFrame &frame, const char *type) {
  std::map<Expr, Code> names;
  for (const auto &[sum, place] : llvm::zip(frame.setting.launch.sums(), frame.setting.sums))
    frame.addParameter(qualified("const __grid_constant__", instance(runtime(type), typesOf(sum))),
                       names[sum.target] = frame.spell.names.fresh(sum.target->name + "_terms"),
                       place);
  return names;
}

Codes shapeOf(const SumTiles &tiles, const Launch &launch) {
  const Code axes = number(std::ssize(launch.boxes[0].axes));
  return tiles.shape == SumTiles::Shape::Segments
             ? Codes{axes}
             : Codes{axes, number(tiles.leaf), number(tiles.unrolled)};
}

/// A launch that guesses takes the kernel with 64-bit indices, and so never the tiled one.
ThreadCode withoutWindowTests(ThreadCode code) {
  for (Section &section : code)
    forEachBody(section.body, [](Body &list) {
      std::erase_if(list, [](const Stmt &stmt) {
        return isWindowTest(stmt) ||
               (stmt.kind == Stmt::Kind::If && stmt.body.empty() && stmt.otherwise.empty());
      });
    });
  return code;
}

} // namespace

Codes typesOf(const OrderedSum &sum) {
  Codes types{typeOf(sum.target->type)};
  if (sum.term != sum.target->type)
    types.push_back(typeOf(sum.term));
  return types;
}

RuntimeStatement addStoredSums(KernelFrame &frame) {
  return [names = addSums(frame, "Terms")](Spelling &spell, const Stmt &reduce) {
    return statement(
        method(names.at(reduce.target), "put", {spell.widened(reduce.limit), spell(reduce.value)}));
  };
}

Code tilesTypeOf(const SumTiles &tiles, const Launch &launch) {
  return instance(runtime(tiles.shape == SumTiles::Shape::Segments ? "SegmentTiles" : "SumTiles"),
                  shapeOf(tiles, launch));
}

Kernel defineSummingKernel(const Setting &setting, const SumTiles &tiles) {
  const Launch &launch = setting.launch;
  const Box &box = launch.boxes[0];
  const bool bySegments = tiles.shape == SumTiles::Shape::Segments;
  KernelFrame frame(setting, {"Index", "space", "tile", "place"});
  frame.parameters.push_back(typed(
      qualified("const __grid_constant__", runtime(bySegments ? "SegmentSpace" : "RankSpace")),
      "space"));
  Body code = launch.results.start;
  ir::append(code, joined(box.code));
  addArrays(frame, code, bySegments ? Aliasing::None : Aliasing::AsPlanned);
  frame.addValues(code, countersOf(box));
  std::map<Expr, Code> sums = addSums(frame, bySegments ? "SegmentTerms" : "Terms");
  // It takes the general kernel's arguments.
  addWindows(frame, code, "");
  frame.start.push_back(declaration(
      constant(instance(runtime(bySegments ? "SegmentTile" : "SumTile"), shapeOf(tiles, launch))),
      call("tile", {"space"})));

  Codes arguments{Code()};
  for (std::int64_t bytes = 0; const OrderedSum &sum : launch.sums()) {
    const Codes from{sums.at(sum.target), number(std::exchange(bytes, bytes + sizeOf(sum.term)))};
    arguments.push_back(sums[sum.target] = frame.spell.names.of(sum.target));
    frame.start.push_back(declaration("auto", arguments.back(), method("tile", "terms", from)));
  }
  const ExprSet reduced = frame.addResults();

  const ThreadCode untested = withoutWindowTests(box.code);
  SharedBodies shared(setting.definitions);
  const Codes counters = declareCounters(box, frame.spell);
  shared.add(
      counters, untested,
      spellSections(untested, frame.spell, reduced, [&](Spelling &spell, const Stmt &reduce) {
        return statement(method(sums.at(reduce.target), "put", {spell(reduce.value)}));
      }));
  Codes iteration = counters;
  append(iteration, shared.all()[0].sections);
  arguments[0] = lambda({typed(constant(runtime("Rank")), reference("place"))}, {}, iteration);

  Codes body = frame.spell.defineTables();
  for (const Codes &part :
       {frame.start, Codes{statement(method("tile", "forCells", arguments))}, frame.end()})
    append(body, part);
  const bool onlySums = !bySegments && tiles.unrolled == tiles.leaf;
  const Codes bounds{runtime("teamThreads"),
                     onlySums ? runtime("residentSumTiles") : number(launch.residentBlocks)};
  return {setting.definitions.define(setting.stem + "_summing",
                                     [&](const Code &name) {
                                       return withTypeParameter(
                                           "Index", kernel(bounds, name, frame.parameters, body));
                                     }),
          frame.arguments};
}

} // namespace looplift::codegen
