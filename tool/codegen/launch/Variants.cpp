#include "codegen/launch/Variants.h"

#include "codegen/cuda/General.h"
#include "codegen/cuda/Staged.h"
#include "codegen/cuda/Teams.h"
#include "codegen/cuda/Tiled.h"
#include "codegen/cuda/Views.h"
#include "codegen/launch/Traces.h"

#include <algorithm>

namespace looplift::codegen {

using namespace ir;

Code declareScratch(const Array &array, const Layout &layout, Host &host, const Code &isUnused) {
  Codes arguments{"launch", host.spell(boxOf(layout.extents))};
  if (isUnused)
    arguments.push_back(prefix(Op::Not, isUnused));
  return declaration(
      constant(instance(runtime("Scratch"), {unitOf(layout), number(std::ssize(layout.extents))})),
      call(host.arrays.at(array), arguments));
}

Code storeAndAdd(const Setting &setting, const Code &boxes, const Code &start) {
  if (setting.sums.empty())
    return start;
  Codes sums;
  for (const Code &sum : setting.sums)
    sums.push_back(reference(sum));
  return statement(
      call(runtime("storeAndAdd"), {"launch", boxes, braces(sums), lambda({}, {}, {start})}));
}

void VariantBuilder::setEpilogue(const Setting &next, Code nextBoxes) {
  epilogue = defineEpilogue(next);
  epilogueBoxes = std::move(nextBoxes);
}

Code VariantBuilder::arrayOf(std::size_t field) const {
  return setting.host.arrays.at(setting.launch.stencil->fields[field].buffer.array);
}

Code VariantBuilder::makeField(std::size_t field) {
  const Stencil::Field &made = setting.launch.stencil->fields[field];
  Codes arguments{arrayOf(field), spell.widened(made.buffer.origin.dividedBy(sizeOf(made.type)))};
  for (const Polynomial &stride : made.buffer.strides)
    arguments.push_back(spell.widened(stride.dividedBy(sizeOf(made.type))));
  return call(instance(runtime("fieldOf"), fieldTypeOf(made)), arguments);
}

Code VariantBuilder::fieldNamed(std::size_t field) {
  Code &name = fields[field];
  return name = name ? name : spell.names.fresh(arrayOf(field).text() + "_field");
}

Code VariantBuilder::run(Code name, const Code &shape, Code first, const Kernel &kernel) {
  kernels.push_back(kernel.name.text());
  Codes arguments{std::move(name), method(shape, "grid"), std::move(first)};
  append(arguments, kernel.arguments);
  return statement(method("launch", "run", arguments));
}

VariantCode VariantBuilder::build(const CellTiles &tiles) {
  const Stencil &stencil = *setting.launch.stencil;
  const Code cut = spell.names.fresh("tiles");
  VariantCode code{{declaration(
      qualified("static", instance(runtime("Tiles"), {number(std::ssize(tiles.shapes))})), cut)}};
  TileExtras extras;
  if (tiles.dictionary) {
    extras.dictionary = spell.names.fresh("dictionary");
    code.preparation.push_back(
        declaration(qualified("static", instance(runtime("DictionaryKeeper"),
                                                 dictionaryTypeOf(stencil, *tiles.dictionary))),
                    extras.dictionary));
  }
  if (tiles.hasEpilogue) {
    Codes members{method(cut, "carries", {"launch", boxes, epilogueBoxes})};
    append(members, epilogue.arguments);
    extras.epilogueType = epilogue.name;
    extras.epilogue = braces(members, epilogue.name);
  }
  const TiledKernel kernel = defineTiledKernel(
      setting, tiles, [&](std::size_t field) { return fieldNamed(field); }, extras);

  Codes shapes;
  for (std::size_t box = 0; box < tiles.shapes.size(); ++box)
    shapes.push_back(braces({number(kernel.bodies[box]), number(tiles.shapes[box].width),
                             number(tiles.shapes[box].depth)}));
  code.conditions = {method("launch", "apart"),
                     method(cut, "arrange", {"launch", boxes, braces(shapes)})};
  for (const auto &[field, width] : kernel.widths)
    if (width > 1)
      code.conditions.push_back(method(fieldNamed(field), "loadsBy", {number(width)}));
  if (tiles.dictionary) {
    const Code box = subscript(boxes, number(static_cast<std::int64_t>(tiles.dictionary->box)));
    Codes columns;
    for (const std::size_t field : tiles.dictionary->fields)
      columns.push_back(braces({arrayOf(field), method(fieldNamed(field), "within", {box})}));
    code.conditions.push_back(
        method(extras.dictionary, "prepare", {"launch", box, braces(columns)}));
  }
  code.start = run(kernel.name, cut, member(cut, "table"), kernel);
  return code;
}

/// The condition that tiles can cover a triangle.
Code VariantBuilder::cover(const Staging &staging, const Code &blocks) {
  const auto &[axis, first, limit] = *staging.triangle;
  const Expr outer = staging.counters[1 - axis];
  const Code counter = typed(typeOf(outer->type), spell.names.of(outer));
  const Code bounds = call(runtime("Axis"), {spell(first), spell(limit)});
  return method(blocks, instance("cover", {axisNamed(axis)}),
                {lambda({counter}, {}, {returning(bounds)})});
}

VariantCode VariantBuilder::build(const Staging &staging) {
  const bool isRows = staging.shape == Staging::Shape::Rows;
  Codes sweeps;
  std::int64_t mostOperands = 0;
  bool inDepthAlongX = false;
  for (const Staging::Stages &stages : staging.nests)
    for (const auto &[before, sweep] : stages.all) {
      if (!sweep)
        continue;
      if (!isRows)
        sweeps.push_back(braces({spell(sweep->first), spell(sweep->limit)}));
      mostOperands = std::max(mostOperands, std::ssize(sweep->operands));
      for (const Staging::Operand &operand : sweep->operands)
        inDepthAlongX = inDepthAlongX || (operand.liesInDepth && operand.axis == 0);
    }

  const Code blocks = spell.names.fresh("tiles");
  VariantCode code{{declaration(isRows ? runtime("RowBlocks")
                                       : instance(runtime("ProductTiles"), {shapeOf(staging)}),
                                call(blocks, {subscript(boxes, "0"), number(mostOperands)}))}};
  if (staging.needsArraysApart)
    code.conditions.push_back(method("launch", "apart"));
  if (staging.triangle)
    code.conditions.push_back(cover(staging, blocks));
  code.conditions.push_back(
      method(blocks, "suit",
             isRows ? Codes{"launch"} : Codes{"launch", braces(sweeps), truth(inDepthAlongX)}));
  const Kernel kernel = defineStagedKernel(setting, staging);
  code.start =
      storeAndAdd(setting, boxes, run(instance(kernel.name, {"int"}), blocks, blocks, kernel));
  code.blocks = setting.results ? method(blocks, "mostBlocks") : Code();
  return code;
}

VariantCode VariantBuilder::build(const Teams &teams) {
  VariantCode code{.takesAnyIndices = true};
  const Code holds = spellTrace(teams.trace, "NoRaces", spell, code.preparation);
  const Code raceFree = spell.names.fresh("race_free");
  code.preparation.push_back(declaration("const bool", raceFree, holds));
  Codes arrays;
  for (const auto &[scratch, local, cells] : teams.shared)
    arrays.push_back(braces({spell.widened(cells.code()), number(sizeOf(local->type))}));
  const Code blocks = spell.names.fresh("teams");
  code.preparation.push_back(
      declaration(constant(instance(runtime("TeamBlocks"), {number(std::ssize(arrays))})),
                  call(blocks, {"launch", subscript(boxes, "0"), raceFree, braces(arrays)})));
  code.conditions = {method(blocks, "suit")};
  for (const Teams::Shared &shared : teams.shared)
    code.preparation.push_back(declareScratch(
        shared.scratch, setting.site.arrays.at(shared.scratch), setting.host, code.conditions[0]));
  const Kernel kernel = defineTeamKernel(setting, teams);
  kernels.push_back(kernel.name.text());
  Codes arguments{"launch", instance(kernel.name, {"int"}), instance(kernel.name, {"long"})};
  append(arguments, kernel.arguments);
  code.start = statement(method(blocks, "run", arguments));
  return code;
}

Codes VariantBuilder::hints() {
  const Hints &hints = setting.launch.hints;
  Codes later;
  if (const auto &copy = hints.copy)
    later.push_back(statement(
        call(runtime("hintCopy"), {"launch", boxes, arrayOf(copy->to), fieldNamed(copy->to),
                                   arrayOf(copy->from), fieldNamed(copy->from)})));

  // These may move the arrays, so the fields are made after them.
  Codes code;
  for (const std::size_t field : hints.overwritten)
    code.push_back(statement(
        call(runtime("hintOverwrite"), {"launch", boxes, arrayOf(field), makeField(field)})));
  for (const auto &[field, name] : fields)
    code.push_back(declaration("const auto", name, makeField(field)));
  append(code, later);
  return code;
}

} // namespace looplift::codegen
