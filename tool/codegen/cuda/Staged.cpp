#include "codegen/cuda/Staged.h"

#include "codegen/cuda/Summing.h"
#include "codegen/cuda/Views.h"

namespace looplift::codegen {
namespace {

using namespace ir;

/// All of the variant's code as one body, and the variables that the template gives it.
std::pair<Body, ExprSet> usesOf(const Staging &staging) {
  Body code;
  ExprSet given(staging.counters.begin(), staging.counters.end());
  const auto use = [&](Expr value) { code.push_back(assign(variable("", value->type), value)); };
  if (staging.triangle) {
    use(staging.triangle->first);
    use(staging.triangle->limit);
  }
  for (const Staging::Stages &stages : staging.nests)
    for (const auto &[before, sweep] : stages.all) {
      ir::append(code, before);
      if (!sweep)
        continue;
      given.insert(sweep->counter);
      use(sweep->first);
      if (staging.shape != Staging::Shape::Rows)
        use(sweep->limit);
      ir::append(code, sweep->step);
      for (const Staging::Operand &operand : sweep->operands) {
        given.insert(operand.variable);
        ir::append(code, operand.definitions);
        use(operand.value);
      }
    }
  return {std::move(code), std::move(given)};
}

class StagedBuilder {
public:
  StagedBuilder(const Setting &setting, const Staging &staging)
      : frame(setting, {"Index", "space", "tile", "cell"}), staging(staging),
        isRows(staging.shape == Staging::Shape::Rows) {}

  Kernel build() {
    frame.parameters.push_back(typed(
        qualified("const __grid_constant__", runtime(isRows ? "RowSpace" : "TileSpace")), "space"));
    const auto [code, given] = usesOf(staging);
    addArrays(frame, code);
    frame.addValues(code, given);
    intoSums = addStoredSums(frame);
    reduced = frame.addResults();
    Codes body = frame.spell.defineTables();
    append(body, frame.start);
    append(body, start());
    for (const Staging::Stages &stages : staging.nests) {
      body.push_back(frame.setting.definitions.commentOn({stages.where}));
      const Codes own = spellNest(stages);
      append(body, staging.nests.size() > 1 ? Codes{block(own)} : own);
    }
    append(body, frame.end());
    const Codes bounds{runtime("blockThreads"), within(shapeOf(staging), "residentBlocks")};
    return {frame.setting.definitions.define(
                frame.setting.stem + (isRows ? "_staged" : "_tiled"),
                [&](const Code &name) {
                  return withTypeParameter("Index", kernel(bounds, name, frame.parameters, body));
                }),
            frame.arguments};
  }

private:
  static Code parameter(Spelling &spell, Expr variable) {
    return typed(typeOf(variable->type), spell.names.of(variable));
  }

  /// Those of a function of one cell.
  Codes cellParameters(Spelling &spell) const {
    Codes parameters{typed("int", "cell")};
    for (const Expr counter : std::span(staging.counters).first(staging.tileAxes()))
      parameters.push_back(parameter(spell, counter));
    return parameters;
  }

  Codes start() {
    Spelling &spell = frame.spell;
    const Code type =
        isRows ? shapeOf(staging) : instance(runtime("ProductTile"), {shapeOf(staging)});
    Codes code{declaration(staging.triangle ? type : constant(type), call("tile", {"space"}))};
    if (const Expr layer = staging.counters.back(); staging.counters.size() > staging.tileAxes())
      code.push_back(declaration(constant(typeOf(layer->type)), spell.names.of(layer),
                                 method("tile", "layer")));
    if (!staging.triangle)
      return code;
    const auto &[axis, first, limit] = *staging.triangle;
    const Expr inner = staging.counters[axis];
    const Codes counters{parameter(spell, staging.counters[0]),
                         parameter(spell, staging.counters[1])};
    const Expr inside =
        binary(Op::And, binary(Op::GreaterEqual, inner, first), binary(Op::Less, inner, limit));
    code.push_back(ifThen(
        prefix(Op::Not, method("tile", "keep", {lambda(counters, {}, {returning(spell(inside))})})),
        {returning()}));
    return code;
  }

  Codes spellNest(const Staging::Stages &stages) const {
    // An operand belongs to no cell, and defines its temporaries anew.
    Spelling ofOperands = frame.spell;
    Codes code;
    for (const Expr variable : stages.carried)
      code.push_back(declaration(
          typeOf(variable->type),
          subscript(ofOperands.names.of(variable), within(shapeOf(staging), "cells")), braces({})));
    Spelling ofCells = ofOperands;
    ExprSet outer = reduced;
    for (const Expr variable : stages.carried) {
      ofCells.bound[variable] = subscript(ofCells.names.of(variable), "cell");
      outer.insert(variable);
    }
    for (const auto &[before, sweep] : stages.all) {
      const Codes parameters = cellParameters(ofCells);
      if (const Codes statements = spellStatements(before, ofCells, outer, intoSums);
          !statements.empty())
        code.push_back(statement(method("tile", "forCells", {lambda(parameters, {}, statements)})));
      if (sweep)
        code.push_back(spellSweep(*sweep, ofCells, ofOperands, outer));
    }
    return code;
  }

  static Code function(Spelling &spell, std::initializer_list<Expr> counters,
                       const Body &definitions, Expr value) {
    Codes parameters;
    for (const Expr counter : counters)
      parameters.push_back(parameter(spell, counter));
    Codes body = spellStatements(definitions, spell);
    body.push_back(returning(spell(value)));
    return lambda(parameters, typeOf(value->type), body);
  }

  Code spellOperand(Spelling &spell, const Staging::Operand &operand, Expr counter) const {
    if (isRows)
      return function(spell, {counter}, operand.definitions, operand.value);
    const Code lies = runtime(operand.liesInDepth ? "Lies::InDepth" : "Lies::Across");
    return call(instance(runtime("tileOperand"), {axisNamed(operand.axis), lies}),
                {function(spell, {staging.counters[operand.axis], counter}, operand.definitions,
                          operand.value)});
  }

  Code spellSweep(const Staging::Sweep &sweep, Spelling &ofCells, Spelling &ofOperands,
                  const ExprSet &outer) const {
    Codes arguments = isRows ? Codes{function(ofOperands, {staging.counters[0]}, {}, sweep.first)}
                             : Codes{ofCells(sweep.first), ofCells(sweep.limit)};
    Codes parameters = cellParameters(ofCells);
    parameters.push_back(parameter(ofCells, sweep.counter));
    for (const Staging::Operand &operand : sweep.operands)
      parameters.push_back(parameter(ofCells, operand.variable));
    arguments.push_back(lambda(parameters, {}, spellStatements(sweep.step, ofCells, outer)));
    for (const Staging::Operand &operand : sweep.operands)
      arguments.push_back(spellOperand(ofOperands, operand, sweep.counter));
    return statement(method("tile", "sweep", arguments));
  }

  KernelFrame frame;
  const Staging &staging;
  bool isRows;
  ExprSet reduced;
  RuntimeStatement intoSums;
};

} // namespace

Code shapeOf(const Staging &staging) {
  static constexpr std::array names{"SquareTiles", "LineTiles", "RowBlock"};
  return runtime(names.at(static_cast<std::size_t>(staging.shape)));
}

Code axisNamed(std::size_t axis) { return runtime(axis == 0 ? "alongX" : "alongY"); }

Kernel defineStagedKernel(const Setting &setting, const Staging &staging) {
  return StagedBuilder(setting, staging).build();
}

} // namespace looplift::codegen
