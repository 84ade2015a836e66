#include "codegen/StagedKernel.h"

#include "codegen/Cells.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <span>

namespace looplift::codegen {
namespace {

using namespace ir;
using plan::Operand;
using plan::Piece;
using plan::Sweep;
using Shape = plan::Staging::Shape;

constexpr std::string_view axisName(std::size_t axis) { return axis == 0 ? "alongX" : "alongY"; }

std::string nameOf(Shape shape) {
  static constexpr std::array names{"SquareTiles", "LineTiles", "RowBlock"};
  return names.at(static_cast<std::size_t>(shape));
}

class PlainWriter : public BodyWriter {
public:
  using BodyWriter::BodyWriter;

protected:
  std::optional<std::string> special(const Stmt & /*stmt*/) override { return std::nullopt; }
};

class StagedWriter {
public:
  StagedWriter(const Setting &setting, const General &general, const plan::Staging &staging)
      : setting(setting), general(general), staging(staging), first(*staging.pieces.front().piece),
        cells(setting.names, setting.plan), rows(staging.shape == Shape::Rows),
        shape(nameOf(staging.shape)), blocks(setting.host.claim(setting.boxes + "_tiles")) {
    cells.used.clear();
  }

  Tuned write() {
    std::string body = start();
    for (const plan::StagedPiece &piece : staging.pieces)
      body +=
          fmt::format(fmt::runtime(staging.pieces.size() > 1 ? "// {}\n{{\n{}}}\n" : "// {}\n{}"),
                      placeOf(piece.piece->part.body[0].where), writePiece(piece));
    ExprSet values;
    std::ranges::set_difference(cells.used, own, std::inserter(values, values.end()));
    Parameters parameters;
    parameters.addArrays(setting, cells.usedArrays);
    parameters.addValues(setting, values);
    const bool combines = !general.kernel.members.empty();
    if (combines) {
      body = fmt::format("{}_results mine;\n{}combine(results, mine);\n", general.name, body);
      parameters.add(fmt::format("Results<{}_results> results", general.name),
                     setting.boxes + "_results");
    }
    return {.suffix = rows ? "staged" : "tiled",
            .text = fmt::format(
                "template <class Index>\n__global__ void __launch_bounds__(blockThreads, "
                "{}::residentBlocks) {}(const __grid_constant__ {} space{}) {{\n{}{}}}\n",
                shape, KernelName, rows ? "RowSpace" : "TileSpace", parameters.declared,
                defineTables(cells, values), body),
            .preparation = fmt::format("{} {}({}[0], {});\n",
                                       rows ? "RowBlocks" : "ProductTiles<" + shape + ">", blocks,
                                       setting.boxes, mostOperands),
            .condition = rows ? blocks + ".suit(launch)"
                              : fmt::format("{}{}.suit(launch, {{{}}}, {})", cover(), blocks,
                                            fmt::join(sweeps, ", "), inDepthAlongX),
            .launch = fmt::format("launch.run({0}<int>, {1}.grid(), {1}{2});\n", KernelName, blocks,
                                  parameters.passed),
            .blocks = combines ? blocks + ".mostBlocks()" : ""};
  }

private:
  /// As a parameter.
  std::string declared(Expr variable) {
    own.insert(variable);
    return fmt::format("{} {}", spell(variable->type), cells.print(variable));
  }

  /// The parameters of a function of one cell.
  std::string cellParameters() {
    std::string text = "int cell";
    for (const Stmt *axis : std::span(first.axes).first(staging.axes()))
      text += ", " + declared(axis->target);
    return text;
  }

  std::string start() {
    std::string text = fmt::format("{}{} tile(space);\n", first.isPlain() ? "const " : "",
                                   rows ? shape : "ProductTile<" + shape + ">");
    if (first.axes.size() > staging.axes())
      text += fmt::format("const {} = tile.layer();\n", declared(first.axes.back()->target));
    if (first.isPlain())
      return text;
    const Stmt &inner = *first.threads[1];
    const Expr inside = binary(Op::And, binary(Op::GreaterEqual, inner.target, inner.value),
                               withinLimit(inner, inner.target));
    return text + fmt::format("if (!tile.keep([&]({}, {}) {{ return {}; }})) {{\nreturn;\n}}\n",
                              declared(first.axes[0]->target), declared(first.axes[1]->target),
                              cells.print(inside));
  }

  /// The start of the launch condition, for a box that is not rectangular.
  std::string cover() {
    if (first.isPlain())
      return "";
    const Stmt &outer = *first.threads[0];
    const Stmt &inner = *first.threads[1];
    const Expr counter = variable(outer.target->name, outer.target->type);
    const auto bound = [&](Expr expr) {
      return setting.host.print(substitute(expr, {{outer.target, counter}}));
    };
    return fmt::format("{}.cover<{}>([&]({} {}) {{ return Axis({}, {}, 1); }}) && ", blocks,
                       axisName(first.axes[0] == &inner ? 0 : 1), spell(counter->type),
                       setting.host.nameOf(counter), bound(inner.value), bound(inner.limit));
  }

  std::string writePiece(const plan::StagedPiece &staged) {
    const Piece &piece = *staged.piece;
    cells.enter(piece);
    own.merge(effectsOf(piece.part.body).assigned);
    for (std::size_t axis = 0; axis < piece.axes.size(); ++axis)
      cells.spellAs(piece.axes[axis]->target, cells.nameOf(first.axes[axis]->target));
    std::string text;
    for (const Expr variable : staged.carried) {
      text += fmt::format("{} {}[{}::cells] = {{}};\n", spell(variable->type),
                          cells.nameOf(variable), shape);
    }
    spellCarried(staged, "[cell]");
    ExprSet outer = staged.carried;
    for (const analysis::Result &result : piece.results) {
      cells.spellAs(result.variable, "mine." + general.kernel.members.at(result.variable).name);
      outer.insert(result.variable);
    }
    for (const plan::Stage &stage : staged.stages) {
      if (const std::string code = statements(stage.before, outer); !code.empty())
        text += fmt::format("tile.forCells([&]({}) {{\n{}}});\n", cellParameters(), code);
      if (stage.sweep)
        text += writeSweep(*stage.sweep, staged);
    }
    // The next piece may have its own use for one of them.
    spellCarried(staged, "");
    return text;
  }

  void spellCarried(const plan::StagedPiece &staged, const char *subscript) {
    for (const Expr variable : staged.carried)
      cells.spellAs(variable, cells.nameOf(variable) + subscript);
  }

  std::string statements(const Body &body, const ExprSet &outer) {
    return PlainWriter(cells, body, outer, {}).BodyWriter::write();
  }

  std::string function(const std::string &parameters, const Body &definitions, Expr value) {
    const std::string code = statements(definitions, {});
    return fmt::format("[&]({}) -> {} {{\n{}return {};\n}}", parameters, spell(value->type), code,
                       cells.print(value));
  }

  std::string writeOperand(const Operand &operand, Expr counter, const Piece &piece) {
    if (rows)
      return function(declared(counter), operand.definitions, operand.value);
    const std::size_t axis =
        operand.counters.contains(piece.axes[0]->target) ? 0 : staging.axes() - 1;
    const Expr across = piece.axes[axis]->target;
    const bool inDepth = plan::liesInDepth(operand, across, counter);
    inDepthAlongX = inDepthAlongX || (inDepth && axis == 0);
    return fmt::format(
        "tileOperand<{}, Lies::{}>({})", axisName(axis), inDepth ? "InDepth" : "Across",
        function(declared(across) + ", " + declared(counter), operand.definitions, operand.value));
  }

  std::string writeSweep(const Sweep &sweep, const plan::StagedPiece &staged) {
    std::string parameters = cellParameters() + ", " + declared(sweep.counter);
    std::string operands;
    // An operand belongs to no cell, and defines its temporaries anew.
    spellCarried(staged, "");
    for (const Operand &operand : sweep.split.operands) {
      parameters += ", " + declared(operand.variable);
      operands += ", " + writeOperand(operand, sweep.counter, *staged.piece);
    }
    spellCarried(staged, "[cell]");
    mostOperands = std::max(mostOperands, sweep.split.operands.size());
    if (!rows)
      sweeps.push_back(fmt::format("{{{}, {}, 1}}", setting.host.print(sweep.first),
                                   setting.host.print(sweep.limit)));
    const std::string bounds = rows ? function(declared(first.axes[0]->target), {}, sweep.first)
                                    : cells.print(sweep.first) + ", " + cells.print(sweep.limit);
    return fmt::format("tile.sweep({}, [&]({}) {{\n{}}}{});\n", bounds, parameters,
                       statements(sweep.split.step, staged.carried), operands);
  }

  const Setting &setting;
  const General &general;
  const plan::Staging &staging;
  /// The other pieces have its box, and take its counters' names.
  const Piece &first;
  CellPrinter cells;
  bool rows;
  std::string shape;
  /// The launch code's name for what cuts the box into blocks.
  std::string blocks;
  /// The variables that the kernel declares.
  ExprSet own;
  /// What the launch code is told of the sweeps.
  std::vector<std::string> sweeps;
  std::size_t mostOperands = 0;
  bool inDepthAlongX = false;
};

} // namespace

Tuned writeStagedKernel(const Setting &setting, const General &general,
                        const plan::Staging &staging) {
  return StagedWriter(setting, general, staging).write();
}

} // namespace looplift::codegen
