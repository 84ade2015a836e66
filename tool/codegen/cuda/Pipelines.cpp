#include "codegen/cuda/Pipelines.h"

#include "codegen/cuda/Views.h"

#include <algorithm>

namespace looplift::codegen {
namespace {

using namespace ir;
using Version = Pipeline::Version;

Code numberOf(std::size_t index) { return number(static_cast<std::int64_t>(index)); }

/// What all the step's kernels start with: their parameters, and a lambda for each stage.
class StepFrame : public KernelFrame {
public:
  StepFrame(const Setting &setting, const Step &step)
      : KernelFrame(setting, {"Index", "Tile", "table", "tile", "cell", "step"}), step(step) {
    parameters.push_back(
        typed(qualified("const __grid_constant__", runtime("PipelineTable")), "table"));
    Body code;
    Body fixed = setting.launch.results.start;
    ExprSet given;
    for (const Stage &stage : step.stages) {
      ir::append(code, joined(stage.code));
      ir::append(fixed, stage.invariants);
      given.insert(stage.counters.begin(), stage.counters.end());
      given.insert(stage.isInside);
      for (const auto &[tap, value] : stage.taps)
        given.insert(value);
    }
    given.merge(effectsOf(fixed).assigned);
    const ExprSet changing = addChangingValues(code, fixed, given);
    given.insert(changing.begin(), changing.end());
    ir::append(code, fixed);
    addArrays(*this, code, Aliasing::Possible);
    addValues(code, given);
    reduced = addResults();
    for (const Stage &stage : step.stages)
      append(prologue, spellStatements(stage.invariants, spell));
    for (const Expr value : changing)
      spell.bound[value] = subscript(spell.names.of(value), "step");
    for (const Stage &stage : step.stages)
      addStage(stage);
  }

  const Step &step;
  std::int64_t values = 0;
  Codes prologue;
  /// The names of the lambdas.
  Codes stages;

private:
  /// Those that may differ from step to step.
  ExprSet addChangingValues(const Body &code, const Body &fixed, const ExprSet &given) {
    ExprSet others = parametersOf(fixed);
    for (const Buffer *buffer : buffersOf(code))
      for (const Polynomial &stride : buffer->strides)
        addStorage(stride.toExpr(), others);
    ExprSet changing;
    for (const Expr value : parametersOf(code))
      if (!others.contains(value) && !given.contains(value)) {
        addParameter(instance(runtime("PerStep"), {typeOf(value->type)}), spell.names.of(value),
                     setting.host.spell(value));
        changing.insert(value);
      }
    values = std::ssize(changing);
    return changing;
  }

  void addStage(const Stage &stage) {
    const Code name = stages.emplace_back(spell.names.fresh("update"));
    Spelling own = spell;
    Codes inputs{typed("[[maybe_unused]] const auto", reference("cell")),
                 typed("[[maybe_unused]] int", "step")};
    std::map<std::size_t, Code> fields;
    for (const auto &[tap, value] : stage.taps) {
      Code &field = fields[tap.field];
      if (!field) {
        field = own.names.borrow(value->name);
        inputs.push_back(typed("const auto", reference(field)));
      }
      const auto [x, y, z] = tap.offset;
      own.bound[value] = call(field, step.axes == 3 ? Codes{number(z), number(y), number(x)}
                                                    : Codes{number(z), number(x)});
    }
    if (stage.isInside)
      own.bound[stage.isInside] = member("cell", "isInside");
    ExprSet outer = reduced;
    for (const auto &[field, output] : stage.outputs)
      for (const Expr variable : {output.value, output.isAssigned})
        if (variable) {
          inputs.push_back(typed(typeOf(variable->type), reference(own.names.of(variable))));
          outer.insert(variable);
        }

    Codes body;
    const ExprSet read = effectsOf(joined(stage.code)).read;
    for (std::size_t axis = stage.counters.size(); axis-- > 0;)
      if (const Expr counter = stage.counters[axis]; counter && read.contains(counter)) {
        const Code at = member("cell", std::string(1, "xyz"[axis]));
        const int by = stage.shift[axis];
        body.push_back(declaration(
            constant(typeOf(counter->type)), own.names.of(counter),
            by == 0 ? at : infix(at, by > 0 ? Op::Subtract : Op::Add, number(std::abs(by)))));
      }
    SharedBodies shared(setting.definitions);
    shared.add({}, stage.code, spellSections(stage.code, own, outer));
    append(body, shared.all()[0].sections);
    prologue.push_back(declaration("const auto", name, lambda(inputs, {}, body)));
  }

  ExprSet reduced;
};

class PipelineBuilder {
public:
  PipelineBuilder(const StepFrame &frame, const Pipeline &pipeline)
      : frame(frame), step(frame.step), pipeline(pipeline), names(frame.spell.names),
        versions(pipeline.versions.size()) {}

  Codes build() {
    const auto &[lanes, rows, cells, blocks, unrolled] = pipeline.shape;
    const Code type =
        instance(runtime("PipelineTile"), {numberOf(step.axes), number(lanes), number(rows),
                                           number(cells), number(step.wrappedAxes())});
    code.push_back(statement(assignment("using Tile", type)));
    code.push_back(declaration("Tile", call("tile", {"table", spellReach(pipeline.halo)})));
    append(code, frame.start);
    append(code, frame.prologue);
    for (std::size_t array = 0; array < step.fields.size(); ++array)
      if (pipeline.versions[array].isLive)
        addInput(array);
    for (const Pipeline::Run &run : pipeline.runs)
      addRun(run);
    code.push_back(
        statement(method("tile", instance("march", {number(unrolled)}),
                         {number(pipeline.lead), number(pipeline.lag), lambda({}, {}, turn)})));
    append(code, frame.end());
    return code;
  }

private:
  void declare(std::size_t at, const char *kind, const std::string &ending,
               const Codes &arguments) {
    const Version &version = pipeline.versions[at];
    const Stencil::Field &field = step.fields[version.array];
    Codes shape{"Tile", typeOf(field.type), number(version.trail), number(version.ages)};
    if (!version.sharedAges.empty())
      shape.push_back(instance(runtime("SharedPlanes"),
                               {number(version.sharedPlanes()), number(*version.sharedAges.begin()),
                                number(version.sharedGap), number(version.sharedByte),
                                number(version.sharedRows)}));
    versions[at] = names.borrow(field.buffer.array.name() + ending);
    code.push_back(declaration(instance(runtime(kind), shape), call(versions[at], arguments)));
  }

  void addInput(std::size_t array) {
    const Version &version = pipeline.versions[array];
    declare(array, "InputVersion", "_loaded",
            {"tile", numberOf(array), spellReach(version.margin)});
    if (!version.overwriter) {
      turn.push_back(statement(method(versions[array], "advance")));
      return;
    }
    const Code box = names.borrow(step.fields[array].buffer.array.name() + "_overwritten");
    code.push_back(
        declaration("const auto", box, method("tile", "boxOf", {numberOf(*version.overwriter)})));
    turn.push_back(statement(method(versions[array], "advanceOutside", {box})));
  }

  void addRun(const Pipeline::Run &run) {
    static constexpr std::array ways{"Running::ForAll", "Running::ForThreadsInside",
                                     "Running::ForCellsInside"};
    const std::string ending = "_in_step" + std::to_string(run.step + 1);
    const Code stage = names.fresh(frame.stages[run.stage].text() + ending);
    const Code way = runtime(ways.at(static_cast<std::size_t>(run.running)));
    code.push_back(
        declaration(constant(instance(runtime("PipelineStage"), {"Tile", number(run.trail), way})),
                    call(stage, {"tile", numberOf(run.stage), spellReach(run.margin)})));

    Codes arguments{"cell", number(run.step)};
    for (const auto &[field, at] : run.inputs)
      arguments.push_back(method(versions[at], "round", {"cell"}));
    Codes after;
    for (const auto &[field, at] : run.outputs) {
      declare(at, "Version", ending, {"tile"});
      turn.push_back(statement(method(versions[at], "age")));
      arguments.push_back(method(versions[at], "value", {"cell"}));
      if (step.stages[run.stage].outputs.at(field).isAssigned)
        arguments.push_back(method(versions[at], "isAssigned", {"cell"}));
      append(after, settle(at, stage));
    }
    turn.push_back(
        statement(method(stage, "run",
                         {lambda({typed("const auto", reference("cell"))}, {},
                                 {statement(call(frame.stages[run.stage], arguments))})})));
    append(turn, after);
  }

  Codes settle(std::size_t at, const Code &stage) {
    const Version &version = pipeline.versions[at];
    Codes after{
        statement(method(versions[at], "settle",
                         version.prior ? Codes{stage, versions[*version.prior]} : Codes{stage}))};
    if (version.storing == Version::Storing::Nothing)
      return after;
    const Code cells = names.borrow(step.fields[version.array].buffer.array.name() + "_stored");
    code.push_back(
        declaration("const auto", cells, method("tile", "storedOf", {numberOf(version.array)})));
    const Code which =
        runtime(version.storing == Version::Storing::All ? "Storing::All" : "Storing::Assigned");
    after.push_back(statement(
        method(versions[at], instance("store", {which}), {numberOf(version.array), cells})));
    return after;
  }

  const StepFrame &frame;
  const Step &step;
  const Pipeline &pipeline;
  Names names;
  Codes versions;
  Codes code;
  Codes turn;
};

} // namespace

Code spellReach(const Reach &reach) {
  const auto list = [](const Offset &cells) {
    return braces({number(cells[0]), number(cells[1]), number(cells[2])});
  };
  return braces(reach == Reach() ? Codes() : Codes{list(reach.before), list(reach.after)});
}

PipelineKernels definePipelines(const Setting &setting, const Step &step) {
  StepFrame frame(setting, step);
  PipelineKernels kernels{{}, frame.arguments, frame.values};
  const Codes tables = frame.spell.defineTables();
  for (const Pipeline &pipeline : step.pipelines) {
    Codes body = tables;
    append(body, PipelineBuilder(frame, pipeline).build());
    const Codes bounds{number(pipeline.shape.threads()), number(pipeline.shape.residentBlocks)};
    kernels.names.push_back(setting.definitions.define(
        setting.stem + "_pipeline" + std::to_string(kernels.names.size() + 1),
        [&](const Code &name) {
          return withTypeParameter("Index", kernel(bounds, name, frame.parameters, body));
        }));
  }
  return kernels;
}

} // namespace looplift::codegen
