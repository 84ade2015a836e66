#include "codegen/cuda/Tiled.h"

#include <algorithm>

namespace looplift::codegen {
namespace {

using namespace ir;

/// A kernel whose code is that of a stencil's patterns, for the cell `cell` of `tile`.
class StencilFrame : public KernelFrame {
public:
  explicit StencilFrame(const Setting &setting)
      : KernelFrame(setting, {"tiles", "corner", "tile", "cell", "dictionary", "epilogue"}),
        stencil(*setting.launch.stencil) {
    for (const Stencil::Field &field : stencil.fields) {
      views.push_back(spell.names.borrow(field.buffer.array.name()));
      fields.push_back(spell.names.fresh(views.back().text() + "_field"));
    }
  }

  void addField(std::size_t field, Code argument) {
    addParameter(instance(runtime("Field"), fieldTypeOf(stencil.fields[field])), fields[field],
                 std::move(argument));
  }

  /// The fields' strides are the launch code's business.
  void addCellValues() {
    Body code;
    ExprSet given;
    for (std::size_t box = 0; box < stencil.patterns.size(); ++box) {
      ir::append(code, joined(stencil.patterns[box].code));
      given.merge(countersOf(setting.launch.boxes[box]));
    }
    std::ranges::set_difference(parametersOf(code), effectsOf(code).read,
                                std::inserter(given, given.end()));
    addValues(code, given);
  }

  /// Adds the counters that the box's code needs to `own`, and gives that code.
  std::vector<Codes> spellCell(std::size_t box, Codes &own) const {
    const std::vector<Axis> &axes = setting.launch.boxes[box].axes;
    Spelling inCell = spell;
    PerAxis<Code> counters;
    for (std::size_t axis = axes.size(); axis-- > 0;) {
      const Expr counter = axes[axis].counter;
      const std::size_t slot = slotOfAxis(axis, axes.size());
      counters[slot] = inCell.names.of(counter);
      const Code value = member(counters[slot], "value");
      inCell.bound[counter] =
          counter->type == Type::I32 ? value : cast(typeOf(counter->type), value);
      own.push_back(
          declaration("[[maybe_unused]] const auto", counters[slot],
                      call(runtime(std::string("counter") + "XYZ"[slot]), {"tile", "cell"})));
    }
    inCell.load = [&](Spelling &, Expr load) { return spellTap(load, counters); };
    return spellSections(stencil.patterns[box].code, inCell);
  }

  const Stencil &stencil;
  /// For each field: what the cells' code calls it, and its parameter.
  Codes views;
  Codes fields;

private:
  [[nodiscard]] Code spellTap(Expr load, const PerAxis<Code> &counters) const {
    const Offset offset = offsetOf(load);
    Codes subscripts;
    for (std::size_t slot = counters.size(); slot-- > 0;) {
      // One counter is needed in any case, to say which cell it is.
      if (!counters[slot] ||
          (bufferOf(load).strides[slot].isZero() && (slot > 0 || !subscripts.empty())))
        continue;
      const int by = offset[slot];
      subscripts.push_back(
          by == 0 ? counters[slot]
                  : infix(counters[slot], by < 0 ? Op::Subtract : Op::Add, number(std::abs(by))));
    }
    return call(views[stencil.fieldOf(load)], subscripts);
  }
};

class TiledBuilder {
public:
  TiledBuilder(const Setting &setting, const CellTiles &tiles)
      : frame(setting), tiles(tiles), stencil(frame.stencil), shared(setting.definitions) {}

  TiledKernel build(FieldOnHost field, const TileExtras &extras) {
    const std::size_t boxes = stencil.patterns.size();
    frame.parameters.push_back(
        typed(qualified("const __grid_constant__",
                        instance(runtime("TileTable"), {number(std::ssize(stencil.patterns))})),
              "tiles"));
    if (tiles.dictionary)
      frame.addParameter(
          instance(runtime("Dictionary"), dictionaryTypeOf(stencil, *tiles.dictionary)),
          "dictionary", extras.dictionary);
    for (std::size_t box = 0; box < boxes; ++box)
      for (const auto &[at, use] : stencil.patterns[box].uses)
        if (!columnOf(box, at))
          result.widths[at] = std::max(result.widths[at],
                                       stencil.fields[at].isDense() ? tiles.shapes[box].width : 1);
    for (const auto &[at, width] : result.widths)
      frame.addField(at, field(at));
    frame.addCellValues();
    if (tiles.hasEpilogue)
      frame.addParameter(extras.epilogueType, "epilogue", extras.epilogue);

    Codes body = frame.spell.defineTables();
    body.push_back(declaration(constant(runtime("Corner")), "corner", method("tiles", "corner")));
    append(body, dispatch(member("corner", "body"), spellBodies()));
    if (tiles.hasEpilogue)
      body.push_back(ifThen(allOf({member("epilogue", "runs"), call(runtime("isLastToEnd"))}),
                            {statement(call("epilogue"))}));
    result.name = frame.setting.definitions.define(
        frame.setting.stem + (tiles.dictionary ? "_indexed" : "_tiled"), [&](const Code &name) {
          return kernel({runtime("tileThreads"), number(tiles.residentBlocks)}, name,
                        frame.parameters, body);
        });
    result.arguments = frame.arguments;
    return std::move(result);
  }

private:
  /// The parts of a body's own code.
  enum Part : std::uint8_t { Tile, Views, Counters, Stores };

  std::vector<Codes> spellBodies() {
    for (std::size_t box = 0; box < stencil.patterns.size(); ++box) {
      Codes counters;
      const std::vector<Codes> sections = frame.spellCell(box, counters);
      const CellTiles::Shape shape = tiles.shapes[box];
      const Code tile =
          typed(constant(instance(runtime("Tile"), {number(shape.width), number(shape.depth)})),
                call("tile", {"corner"}));
      result.bodies.push_back(
          shared.add({tile, block(viewsOf(box)), block(counters), block(storesOf(box))},
                     stencil.patterns[box].code, sections));
    }
    std::vector<Codes> bodies;
    for (const auto &[own, sections] : shared.all()) {
      Codes cell = own[Counters].parts();
      append(cell, sections);
      Codes code = own[Views].parts();
      code.push_back(line("LOOPLIFT_UNROLL"));
      code.push_back(forLoop(assignment(typed("int", "cell"), "0"),
                             infix("cell", Op::Less, member("tile", "cells")), "++cell", cell));
      append(code, own[Stores].parts());
      bodies.push_back({ifWith(own[Tile], prefix(Op::Not, method("tile", "idle")), code)});
    }
    return bodies;
  }

  [[nodiscard]] std::optional<std::int64_t> columnOf(std::size_t box, std::size_t field) const {
    if (!tiles.dictionary || tiles.dictionary->box != box)
      return std::nullopt;
    const std::vector<std::size_t> &columns = tiles.dictionary->fields;
    const auto column = std::ranges::find(columns, field);
    return column == columns.end() ? std::nullopt : std::optional(column - columns.begin());
  }

  [[nodiscard]] Code prefetch(std::size_t box) const {
    Codes streams;
    if (tiles.dictionary && tiles.dictionary->box == box)
      streams.push_back(member("dictionary", "index"));
    for (const auto &[field, use] : stencil.patterns[box].uses)
      if (use.read && stencil.fields[field].isDense() && !columnOf(box, field))
        streams.push_back(frame.fields[field]);
    return statement(method("tile", "fetchAhead", streams));
  }

  [[nodiscard]] Codes viewsOf(std::size_t box) const {
    Codes views = tiles.shapes[box].prefetches ? Codes{prefetch(box)} : Codes();
    for (const auto &[field, use] : stencil.patterns[box].uses) {
      Codes arguments{frame.fields[field]};
      if (const Offset by = *use.offsets.begin(); use.written && !use.isAtOwnCell())
        arguments.push_back(braces({number(by[2]), number(by[1]), number(by[0])}));
      const std::optional<std::int64_t> column = columnOf(box, field);
      views.push_back(declaration(use.written ? "auto" : "const auto", frame.views[field],
                                  column
                                      ? method("dictionary", "column", {number(*column), "tile"})
                                      : method("tile", use.written ? "own" : "around", arguments)));
    }
    return views;
  }

  [[nodiscard]] Codes storesOf(std::size_t box) const {
    Codes stores;
    for (const auto &[field, use] : stencil.patterns[box].uses)
      if (use.written)
        stores.push_back(statement(method(frame.views[field], "store")));
    return stores;
  }

  StencilFrame frame;
  const CellTiles &tiles;
  const Stencil &stencil;
  SharedBodies shared;
  TiledKernel result;
};

} // namespace

Codes fieldTypeOf(const Stencil::Field &field) {
  if (field.isDense())
    return {typeOf(field.type)};
  return {typeOf(field.type),
          runtime(field.buffer.strides[0].isZero() ? "Spacing::Constant" : "Spacing::Strided")};
}

Codes dictionaryTypeOf(const Stencil &stencil, const CellTiles::Dictionary &dictionary) {
  return {typeOf(stencil.fields[dictionary.fields[0]].type), number(std::ssize(dictionary.fields))};
}

TiledKernel defineTiledKernel(const Setting &setting, const CellTiles &tiles, FieldOnHost field,
                              const TileExtras &extras) {
  return TiledBuilder(setting, tiles).build(field, extras);
}

} // namespace looplift::codegen
